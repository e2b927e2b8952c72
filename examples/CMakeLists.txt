add_executable(hello hello.c)
target_link_libraries(hello PRIVATE cobble::cobble)

find_package(PkgConfig REQUIRED)
pkg_check_modules(SDL2 REQUIRED IMPORTED_TARGET sdl2)
add_executable(platformer platformer/main.c platformer/game.c)
target_link_libraries(platformer PRIVATE cobble::cobble PkgConfig::SDL2)

cobble_source_flags(hello)
cobble_source_flags(platformer)
