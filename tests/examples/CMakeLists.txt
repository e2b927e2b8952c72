if(NOT COBBLE_BUILD_EXAMPLES)
  return()
endif()

add_library(platformer_rules STATIC ${PROJECT_SOURCE_DIR}/examples/platformer/game.c)
target_include_directories(platformer_rules PUBLIC ${PROJECT_SOURCE_DIR}/examples/platformer)
target_link_libraries(platformer_rules PUBLIC cobble::cobble)
cobble_add_tests(platformer_rules)

add_test(NAME examples_hello COMMAND hello)
set_tests_properties(examples_hello PROPERTIES
  PASS_REGULAR_EXPRESSION "^10,  9 in the air\n.*42,  2 on the ground\n.*82, 18 at the wall\n$")

add_test(NAME examples_platformer_window
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/platformer_window.sh $<TARGET_FILE:platformer>)
set_tests_properties(examples_platformer_window PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 120)
