# libFuzzer targets. Build them with clang, in a folder of their own:
#   cmake -B build/fuzz -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ \
#         -DCOBBLE_BUILD_TESTS=ON -DCOBBLE_SANITIZE=ON -DCOBBLE_BUILD_FUZZERS=ON
if(NOT COBBLE_BUILD_FUZZERS)
  return()
endif()
if(NOT CMAKE_C_COMPILER_ID MATCHES Clang OR NOT COBBLE_SANITIZE)
  message(FATAL_ERROR "The fuzzers need clang and -DCOBBLE_SANITIZE=ON")
endif()

add_custom_target(fuzzers)

# Makes the program fuzz_NAME of fuzz_NAME.c. The libraries that follow are linked to it, and the
# fuzzer is guided by their coverage.
function(cobble_add_fuzzer name)
  add_executable(fuzz_${name} fuzz_${name}.c)
  target_compile_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(fuzz_${name} PRIVATE ${ARGN})
  add_dependencies(fuzzers fuzz_${name})
  foreach(library ${ARGN})
    if(TARGET ${library} AND NOT library MATCHES ::)
      target_compile_options(${library} PRIVATE -fsanitize=fuzzer-no-link)
    endif()
  endforeach()
endfunction()

cobble_add_fuzzer(calls cobble_test_support cobble)
cobble_add_fuzzer(bit8 cobble_bit8 png)
cobble_add_fuzzer(dialect cobble_bit8)
target_compile_definitions(fuzz_bit8 PRIVATE _XOPEN_SOURCE=700)
cobble_add_fuzzer(tiled cobble_import cobble_test_support)
cobble_add_fuzzer(ldtk cobble_import cobble_test_support)
cobble_add_fuzzer(baked cobble cobble_test_support z)
