file(GLOB sources CONFIGURE_DEPENDS *.c)
cobble_add_library(cobble_import DESCRIPTION "Tiled and LDtk maps for Cobble" SOURCES ${sources}
                   USES cobble PACKAGES expat jansson zlib libzstd)
