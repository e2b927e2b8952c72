# `cpack` makes a Debian package; `cpack --config CPackSourceConfig.cmake` a source archive.
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Cobble project" CACHE STRING "The Debian package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION "Moves boxes over solid, one-way and sloped tiles, and reports what their sensors
notice. Holds the C libraries, the Lua modules and the cobble command.")

set(CPACK_GENERATOR DEB)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libexpat1-dev, libjansson-dev, libzstd-dev, zlib1g-dev")
set(CPACK_COBBLE_ARCHITECTURE ${CMAKE_LIBRARY_ARCHITECTURE})
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian_lua.cmake)

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME cobble-${PROJECT_VERSION})
# The patterns see whole paths, and the checkout may itself be inside a folder named build.
foreach(folder ${PROJECT_SOURCE_DIR}/build ${PROJECT_SOURCE_DIR}/build.luarocks
               ${PROJECT_SOURCE_DIR}/.git ${PROJECT_BINARY_DIR})
  string(REGEX REPLACE "[][+.*?^$()|\\]" "\\\\\\0" folder "${folder}")
  list(APPEND CPACK_SOURCE_IGNORE_FILES "^${folder}(/|$)")
endforeach()

include(CPack)
