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

foreach(lua lua5.4 luajit)
  cobble_lua_command(${lua} command)
  if(command)
    add_test(NAME ${lua}_million_frames COMMAND ${command} million_frames.lua
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  endif()
endforeach()

if(LOVE AND XVFB_RUN AND TARGET cobble_import)
  # The graphics drivers leak, which is no concern of ours.
  cobble_lua_command(luajit command ASAN_OPTIONS=detect_leaks=0 ${LOVE})
  if(command)
    add_test(NAME love_bullets COMMAND ${XVFB_RUN} --auto-servernum ${command}
             ${CMAKE_CURRENT_SOURCE_DIR}/love ${PROJECT_SOURCE_DIR}/examples/bullets)
  endif()
endif()
