if(NOT TARGET cobble_cli)
  return()
endif()
find_package(PNG REQUIRED)

add_library(bit8_fixture STATIC fixture.c)
target_link_libraries(bit8_fixture PUBLIC cobble_bit8 PkgConfig::CMOCKA PNG::PNG)
target_include_directories(bit8_fixture PUBLIC .)
target_compile_definitions(bit8_fixture PUBLIC _XOPEN_SOURCE=700 SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                               COBBLE="$<TARGET_FILE:cobble_cli>")
add_dependencies(bit8_fixture cobble_cli)
cobble_add_tests(bit8_fixture)
set_tests_properties(bit8_window PROPERTIES SKIP_RETURN_CODE 77)
