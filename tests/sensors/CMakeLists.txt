find_package(Threads REQUIRED)
set(game game.c naive.c throng.c ${PROJECT_SOURCE_DIR}/src/cli/thread_pool.c)

add_library(sensors_setup INTERFACE)
target_include_directories(sensors_setup INTERFACE ${PROJECT_SOURCE_DIR}/include
                                                   ${PROJECT_SOURCE_DIR}/src/cli)
target_link_libraries(sensors_setup INTERFACE PkgConfig::CMOCKA Threads::Threads m)

add_library(sensors_game STATIC ${game})
target_compile_options(sensors_game PRIVATE -O2) # it visits all pairs
target_link_libraries(sensors_game PUBLIC sensors_setup cobble::cobble)
cobble_add_tests(sensors_game)

# AVX2 and AVX-512 on any processor: this build of the lanes takes the place of the library's.
find_path(SIMDE_INCLUDE_DIR simde/x86/avx512.h)
if(SIMDE_INCLUDE_DIR AND NOT BUILD_SHARED_LIBS)
  add_executable(test_sensors_emulated test_games.c emulated_lanes.c)
  target_include_directories(test_sensors_emulated SYSTEM PRIVATE ${SIMDE_INCLUDE_DIR})
  target_compile_options(test_sensors_emulated PRIVATE -fwrapv -Wno-psabi)
  target_link_libraries(test_sensors_emulated PRIVATE sensors_game)
  add_test(NAME sensors_emulated COMMAND test_sensors_emulated 12 "*instruction_set*")
endif()

include(CheckCSourceRuns)
set(CMAKE_REQUIRED_FLAGS -fsanitize=thread)
check_c_source_runs("int main(void) { return 0; }" COBBLE_RUNS_TSAN)
if(COBBLE_RUNS_TSAN)
  file(GLOB core CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/core/*.c)
  add_executable(test_sensors_tsan test_games.c ${game} ${core})
  # Setting these drops the other sanitizers, which cannot join this one.
  set_target_properties(test_sensors_tsan PROPERTIES
    COMPILE_OPTIONS "-fsanitize=thread;-O1;-ffp-contract=off" LINK_OPTIONS -fsanitize=thread)
  target_link_libraries(test_sensors_tsan PRIVATE sensors_setup)
  add_test(NAME sensors_tsan COMMAND test_sensors_tsan 10 "*thread*")
endif()
