# The modules are built in lua/VERSION, for each Lua whose headers are installed. 5.1 serves LuaJIT.
set(COBBLE_LUA_INCLUDE_DIR "" CACHE PATH "Build the modules for the Lua with these headers alone")
set(COBBLE_LUA_LIBRARY "" CACHE FILEPATH "That Lua's library, which modules need on Windows")
set(COBBLE_LUA_INSTALL_DIR "" CACHE PATH "Where to install that Lua's modules")

# The Lua files are built in, as C initializers.
foreach(script runtime.lua native.lua walk.lua)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
  file(READ ${script} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
  file(CONFIGURE OUTPUT ${script}.inc CONTENT "${bytes}\n")
endforeach()
add_custom_target(cobble_lua)

file(GLOB binding CONFIGURE_DEPENDS *.c)
list(FILTER binding EXCLUDE REGEX "/(importer|tilecollider)\\.c$")

function(cobble_lua_flags target headers)
  cobble_source_flags(${target})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  target_include_directories(${target} SYSTEM PRIVATE ${headers})
endfunction()

# `path` is the module's name with a slash for a dot. The interpreter supplies Lua's functions.
function(cobble_lua_module version headers destination path library)
  string(MAKE_C_IDENTIFIER "lua${version}_${path}" target)
  cmake_path(GET path PARENT_PATH folder)
  cmake_path(GET path FILENAME name)
  add_library(${target} MODULE ${ARGN})
  cobble_lua_flags(${target} "${headers}")
  target_link_libraries(${target} PRIVATE ${library} ${COBBLE_LUA_LIBRARY})
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lua/${version}/${folder})
  if(APPLE)
    target_link_options(${target} PRIVATE -undefined dynamic_lookup)
  elseif(UNIX)
    # Most of a call's time goes on calls into Lua, so spare each of them a jump.
    target_compile_options(${target} PRIVATE -fno-plt)
  endif()
  add_dependencies(cobble_lua ${target})
  if(destination)
    install(TARGETS ${target} LIBRARY DESTINATION ${destination}/${folder})
  endif()
endfunction()

function(cobble_lua_modules version headers destination)
  cobble_lua_module(${version} "${headers}" "${destination}" cobble cobble ${binding})
  cobble_lua_module(${version} "${headers}" "${destination}" tilecollider cobble tilecollider.c)
  if(TARGET cobble_import)
    cobble_lua_module(${version} "${headers}" "${destination}" cobble/import cobble_import importer.c)
  endif()
endfunction()

if(COBBLE_LUA_INCLUDE_DIR)
  cobble_lua_modules(given ${COBBLE_LUA_INCLUDE_DIR} "${COBBLE_LUA_INSTALL_DIR}")
  return()
endif()

find_package(PkgConfig REQUIRED)
foreach(version 5.1 5.2 5.3 5.4)
  string(REPLACE . "" digits ${version})
  set(names lua${version} lua-${version} lua${digits})
  if(version STREQUAL 5.1)
    list(APPEND names luajit)
  endif()
  pkg_search_module(COBBLE_LUA${digits} QUIET IMPORTED_TARGET GLOBAL ${names})
  if(COBBLE_LUA${digits}_FOUND)
    set(destination "")
    if(COBBLE_INSTALL)
      set(destination lib/lua/${version})
    endif()
    cobble_lua_modules(${version} "${COBBLE_LUA${digits}_INCLUDE_DIRS}" "${destination}")
  else()
    message(STATUS "Not building the modules for Lua ${version}: its headers are not installed")
  endif()
endforeach()

if(COBBLE_LUA54_FOUND)
  add_library(cobble_lua_host STATIC EXCLUDE_FROM_ALL ${binding})
  cobble_lua_flags(cobble_lua_host "")
  target_include_directories(cobble_lua_host INTERFACE .)
  target_link_libraries(cobble_lua_host PUBLIC cobble PkgConfig::COBBLE_LUA54)
endif()

if(COBBLE_INSTALL)
  # Not under share/lua, where `require` would find them in place of the modules.
  install(DIRECTORY definitions/ DESTINATION ${CMAKE_INSTALL_DATADIR}/cobble/lua-definitions)
endif()

# Sets `result` to a command that runs lua5.1 to lua5.4 or luajit with the modules as built, or to
# nothing if it or its modules are missing. More arguments give a program to run in its place.
function(cobble_lua_command lua result)
  string(REGEX REPLACE "^lua" "" version ${lua})
  string(REPLACE jit 5.1 version ${version})
  string(MAKE_C_IDENTIFIER "lua${version}_cobble" module)
  find_program(COBBLE_PROGRAM_${lua} ${lua})
  set(${result} "" PARENT_SCOPE)
  if(NOT COBBLE_PROGRAM_${lua} OR NOT TARGET ${module})
    return()
  endif()
  # The semicolons bring in the default path.
  set(command ${CMAKE_COMMAND} -E env
      "LUA_CPATH=${PROJECT_BINARY_DIR}/lua/${version}/?.so$<SEMICOLON>$<SEMICOLON>")
  if(COBBLE_SANITIZE)
    # The interpreter was built without the sanitizers, so their library must be loaded first.
    set(runtime libasan.so)
    if(CMAKE_C_COMPILER_ID MATCHES Clang)
      set(runtime libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so)
    endif()
    execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=${runtime}
                    OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
    # LeakSanitizer guesses the bounds of a module's thread-local data, and crashes when it is wrong.
    list(APPEND command LD_PRELOAD=${runtime} ASAN_OPTIONS=intercept_tls_get_addr=0)
  endif()
  if(NOT ARGN)
    set(ARGN ${COBBLE_PROGRAM_${lua}})
  endif()
  set(${result} ${command} ${ARGN} PARENT_SCOPE)
endfunction()
