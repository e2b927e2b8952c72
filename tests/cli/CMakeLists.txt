if(NOT TARGET cobble_cli)
  return()
endif()

pkg_check_modules(CLI_READERS REQUIRED IMPORTED_TARGET jansson libpng)
add_library(cobble_cli_fixture STATIC shell.c)
target_compile_definitions(cobble_cli_fixture PUBLIC _XOPEN_SOURCE=700
  COMMAND_PATH="$<TARGET_FILE:cobble_cli>" SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(cobble_cli_fixture PUBLIC PkgConfig::CMOCKA PkgConfig::CLI_READERS m)
add_dependencies(cobble_cli_fixture cobble_cli)
cobble_add_tests(cobble_cli_fixture)
set_tests_properties(cli_real_maps PROPERTIES SKIP_RETURN_CODE 77)
