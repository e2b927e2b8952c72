file(GLOB sources CONFIGURE_DEPENDS *.c)
cobble_add_library(cobble DESCRIPTION "${PROJECT_DESCRIPTION}" SOURCES ${sources})
