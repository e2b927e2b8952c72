if(NOT TARGET cobble_lua)
  return()
endif()

find_program(BUSTED busted)
find_program(LOVE love)
find_program(XVFB_RUN xvfb-run)

foreach(lua lua5.1 lua5.2 lua5.3 lua5.4 luajit)
  cobble_lua_command(${lua} command)
  if(command AND BUSTED)
    add_test(NAME ${lua} COMMAND ${command} ${BUSTED} --lpath=./?.lua .
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  else()
    message(WARNING "Not testing on ${lua}: that needs its interpreter and headers, and busted")
  endif()
endforeach()
