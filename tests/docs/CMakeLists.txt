# The code in the README and the manual is compiled and run, a page at a time.
if(NOT TARGET cobble_import OR NOT TARGET cobble_lua)
  return()
endif()

get_directory_property(sanitizer_flags COMPILE_OPTIONS)
set(c ${CMAKE_C_COMPILER} -std=c11 -Wall -Wextra -Werror=implicit-function-declaration -g
      ${sanitizer_flags} -Iinclude $<TARGET_FILE:cobble_import> $<TARGET_FILE:cobble>
      ${cobble_import_needs_LDFLAGS} -lm -pthread)
cobble_lua_command(lua5.4 lua5.4)
cobble_lua_command(luajit luajit)

file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(page ${pages})
  cmake_path(GET page STEM name)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${page})
  foreach(runner c lua5.4 luajit)
    string(REGEX MATCH "^(c|lua)" language ${runner})
    file(STRINGS ${PROJECT_SOURCE_DIR}/${page} blocks REGEX "^```${language}$")
    if(blocks AND ${runner})
      add_test(NAME docs_${name}_${runner} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
               COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_page.sh ${language} ${page} ${${runner}})
    endif()
  endforeach()
endforeach()

add_test(NAME docs_links COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_links.sh ${pages}
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
