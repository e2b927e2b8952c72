# Writes the core as two files, DIR/cobble.c and DIR/cobble.h.
# Usage: cmake -DOUT=DIR -P cmake/amalgamate.cmake
cmake_minimum_required(VERSION 3.21)
if(NOT OUT)
  message(FATAL_ERROR "Usage: cmake -DOUT=DIR -P cmake/amalgamate.cmake")
endif()
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH root)

# Adds to `depth` the conditionals that the text leaves open.
function(count_conditionals text)
  string(REGEX MATCHALL "\n# *if" opened "${text}")
  string(REGEX MATCHALL "\n# *endif" closed "${text}")
  list(LENGTH opened opened)
  list(LENGTH closed closed)
  math(EXPR depth "${depth} + ${opened} - ${closed}")
  set(depth ${depth} PARENT_SCOPE)
endfunction()

# Appends the file to `output`, with our own headers in place of their #include lines. A header is
# left out only if it has a guard and is certain to have been read, so a kernel that has no guard
# appears once for each instruction set.
function(append_file path depth)
  get_property(already_read GLOBAL PROPERTY "read ${path}")
  if(already_read)
    return()
  endif()
  file(READ "${path}" rest)
  if(rest MATCHES "\n#ifndef COBBLE_[A-Z0-9_]+_H\n#define ")
    if(depth EQUAL 0)
      set_property(GLOBAL PROPERTY "read ${path}" TRUE)
    endif()
    math(EXPR depth "${depth} - 1")
  endif()

  file(RELATIVE_PATH name "${root}" "${path}")
  cmake_path(GET path PARENT_PATH folder)
  set(rest "\n\n/* ---- ${name} ---- */\n${rest}")
  while(rest MATCHES "\n# *include \"([^\"]+)\"[^\n]*")
    set(header "${folder}/${CMAKE_MATCH_1}")
    if(NOT EXISTS "${header}")
      set(header "${root}/include/${CMAKE_MATCH_1}")
    endif()
    string(FIND "${rest}" "${CMAKE_MATCH_0}" start)
    string(LENGTH "${CMAKE_MATCH_0}" length)
    math(EXPR end "${start} + ${length}")
    string(SUBSTRING "${rest}" 0 ${start} before)
    string(SUBSTRING "${rest}" ${end} -1 rest)
    count_conditionals("${before}")
    string(APPEND output "${before}")
    append_file("${header}" ${depth})
  endwhile()
  set(output "${output}${rest}" PARENT_SCOPE)
endfunction()

file(READ "${root}/LICENSE" licence)
set(banner "/*\nThe core of Cobble, generated from its sources: edit those.\n\n${licence}*/")

set(output "${banner}")
append_file("${root}/include/cobble/cobble.h" 0)
file(WRITE "${OUT}/cobble.h" "${output}")

string(CONCAT output "${banner}" [[

/* A fused multiply-add rounds differently, and results must match on every platform. */
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off")
#endif

#include "cobble.h"]])
file(GLOB sources "${root}/src/core/*.c")
foreach(source IN LISTS sources)
  append_file("${source}" 0)
endforeach()
file(WRITE "${OUT}/cobble.c" "${output}")
