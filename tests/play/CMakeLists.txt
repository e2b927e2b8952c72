if(TARGET bit8_fixture)
  cobble_add_tests(bit8_fixture)
  set_tests_properties(play_slopes PROPERTIES SKIP_RETURN_CODE 77)
endif()
