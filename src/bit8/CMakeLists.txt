pkg_check_modules(BIT8_PNG REQUIRED IMPORTED_TARGET libpng)
# Only its headers are used: see toml.cpp.
find_path(TOMLPLUSPLUS_INCLUDE_DIR toml++/toml.h REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
add_library(cobble_bit8 STATIC ${sources})
cobble_source_flags(cobble_bit8)
target_compile_features(cobble_bit8 PRIVATE cxx_std_17)
target_compile_definitions(cobble_bit8 PRIVATE _XOPEN_SOURCE=700)
target_include_directories(cobble_bit8 INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_include_directories(cobble_bit8 SYSTEM PRIVATE ${TOMLPLUSPLUS_INCLUDE_DIR})
target_link_libraries(cobble_bit8 PUBLIC cobble::cobble PRIVATE cobble_lua_host PkgConfig::BIT8_PNG)
if(UNIX AND NOT APPLE)
  target_compile_options(cobble_bit8 PRIVATE -fno-plt) # A tick is mostly short calls into Lua.
endif()
