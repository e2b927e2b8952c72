# The options of a LuaRocks build: the modules alone, with the importer only if it can be built.
set(COBBLE_BUILD_ALL OFF)
set(COBBLE_BUILD_LUA ON)
set(COBBLE_BUILD_IMPORT OFF)
set(COBBLE_INSTALL OFF)

find_package(PkgConfig)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(map_libraries QUIET expat jansson zlib libzstd)
endif()
if(map_libraries_FOUND)
  set(COBBLE_BUILD_IMPORT ON)
else()
  message(WARNING "cobble.load will read only baked levels. For Tiled and LDtk maps, install "
                  "pkg-config and the headers of expat, Jansson, zlib and zstd, and build again.")
endif()
