-- Run `luarocks make` in this folder. It needs CMake and a C compiler.
rockspec_format = "3.0"
package = "cobble"
version = "0.1.0-1"

source = { url = "file://cobble-0.1.0.tar.gz" } -- made by `make package`

description = {
    summary = "Pixel-exact collision for 2D tile games",
    detailed = [[
Movement over solid, one-way and sloped tiles; sensors that report enter, step and leave; rays,
queries and rollback; Tiled and LDtk maps; and a replacement for the tilecollider module.
]],
    license = "MIT",
    labels = { "game", "love" },
}

dependencies = { "lua >= 5.1, < 5.5" }

build = {
    type = "cmake",
    variables = {
        CMAKE_PROJECT_cobble_INCLUDE = "src/lua/rock.cmake",
        COBBLE_LUA_INCLUDE_DIR = "$(LUA_INCDIR)",
        COBBLE_LUA_INSTALL_DIR = "$(LIBDIR)",
    },
    platforms = {
        windows = { variables = { COBBLE_LUA_LIBRARY = "$(LUA_LIBDIR)/$(LUALIB)" } },
    },
}
