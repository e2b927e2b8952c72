# Each way of installing, tried from a source archive unpacked outside the checkout.
if(NOT COBBLE_INSTALL OR NOT COBBLE_BUILD_CLI OR NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  return()
endif()

function(add_way name)
  add_test(NAME install_${name} WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/try.sh ${name} ${PROJECT_BINARY_DIR})
  set_tests_properties(install_${name} PROPERTIES SKIP_RETURN_CODE 77 ${ARGN})
endfunction()

add_way(from_archive FIXTURES_SETUP installed COST 1000)
add_way(clean_up FIXTURES_CLEANUP installed)
foreach(way command lua luarocks pkg_config find_package symbols fetch_content amalgamation
            core_only debian)
  add_way(${way} FIXTURES_REQUIRED installed)
endforeach()
