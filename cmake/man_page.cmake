# Writes the man page from the command's own help, so that the two cannot disagree.
# Usage: cmake -DCOBBLE=PROGRAM -DOUT=FILE -P cmake/man_page.cmake
cmake_minimum_required(VERSION 3.21)

# Sets `said` to what the command prints, escaped for roff.
function(ask)
  execute_process(COMMAND ${COBBLE} ${ARGN} OUTPUT_VARIABLE said OUTPUT_STRIP_TRAILING_WHITESPACE
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE [[\]] [[\e]] said "${said}")
  string(REPLACE - [[\-]] said "${said}")
  string(REGEX REPLACE "\n([.'])" "\n\\\\&\\1" said "${said}")
  set(said "${said}" PARENT_SCOPE)
endfunction()

ask(--version)
set(version "${said}")

ask(--help)
string(REGEX REPLACE "\nExamples:.*" "" overview "${said}")
string(REGEX MATCHALL "\n  [a-z]+" names "${overview}")
foreach(name IN LISTS names)
  string(STRIP "${name}" name)
  ask(${name} --help)
  # The map options are the same for every command, so they get one section.
  if(said MATCHES "\n(MAP is .*)\n\nExamples:")
    set(maps "${CMAKE_MATCH_1}")
    string(REPLACE "${maps}\n\n" "" said "${said}")
  endif()
  string(REGEX REPLACE "^Usage: ([^\n]*)\n\n" "" said "${said}")
  string(APPEND commands ".SS ${CMAKE_MATCH_1}\n.nf\n${said}\n.fi\n")
endforeach()

configure_file(${CMAKE_CURRENT_LIST_DIR}/cobble.1.in ${OUT} @ONLY)
