# Contenders get their best settings. Cobble is linked as users get it.
include(CheckCCompilerFlag)
check_c_compiler_flag(-march=native COBBLE_HAS_MARCH_NATIVE)
file(GLOB contenders CONFIGURE_DEPENDS contenders/*.c)
set_source_files_properties(${contenders} PROPERTIES
  COMPILE_OPTIONS "-O3;$<$<BOOL:${COBBLE_HAS_MARCH_NATIVE}>:-march=native>")

file(GLOB sources CONFIGURE_DEPENDS *.c harness/*.c)
add_executable(cobble-bench ${sources} ${contenders})
target_include_directories(cobble-bench PRIVATE .)
target_compile_definitions(cobble-bench PRIVATE _POSIX_C_SOURCE=200809L
  BENCH_SOURCE_DIR="${PROJECT_SOURCE_DIR}" BENCH_BUILD_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(cobble-bench PRIVATE cobble::import cobble_bit8)
add_dependencies(cobble-bench cobble_cli)

# Debian's Chipmunk has no pkg-config file.
find_library(CHIPMUNK_LIBRARY chipmunk)
find_path(CHIPMUNK_INCLUDE_DIR chipmunk/chipmunk.h)
if(CHIPMUNK_LIBRARY AND CHIPMUNK_INCLUDE_DIR)
  target_compile_definitions(cobble-bench PRIVATE BENCH_CHIPMUNK)
  target_include_directories(cobble-bench SYSTEM PRIVATE ${CHIPMUNK_INCLUDE_DIR})
  target_link_libraries(cobble-bench PRIVATE ${CHIPMUNK_LIBRARY})
endif()

find_package(box2d 3.1 CONFIG QUIET)
if(box2d_FOUND)
  target_compile_definitions(cobble-bench PRIVATE BENCH_BOX2D)
  target_link_libraries(cobble-bench PRIVATE box2d::box2d)
endif()

find_package(Threads REQUIRED)
target_sources(cobble-bench PRIVATE ${PROJECT_SOURCE_DIR}/src/cli/thread_pool.c)
target_include_directories(cobble-bench PRIVATE ${PROJECT_SOURCE_DIR}/src/cli)
target_link_libraries(cobble-bench PRIVATE Threads::Threads)

if(TARGET cobble_lua)
  add_dependencies(cobble-bench cobble_lua)
endif()
