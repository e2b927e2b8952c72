if(NOT TARGET cobble_cli)
  return()
endif()

foreach(case report threads seed walls picture progress refusals shared_map)
  add_test(NAME simulate_${case} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/simulate.sh $<TARGET_FILE:cobble_cli> ${case})
  set_tests_properties(simulate_${case} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
