if(NOT TARGET cobble_import)
  return()
endif()

pkg_check_modules(PACKERS REQUIRED IMPORTED_TARGET zlib libzstd)
add_library(cobble_import_fixture STATIC fixture.c)
target_link_libraries(cobble_import_fixture PUBLIC cobble::import cobble_test_support
                                                   PkgConfig::CMOCKA PkgConfig::PACKERS)
cobble_add_tests(cobble_import_fixture)
