-- "min" is what Lua 5.1 to 5.4 and LuaJIT all have.
std = "min"
max_line_length = 100
exclude_files = { "build" }

files["src/lua/definitions"] = { unused_args = false, unused = false, max_comment_line_length = 200 }
files["tests/lua"] = { std = "max+busted", max_line_length = 110 }
files["tests/lua/tilecollider_cases.lua"] = { max_line_length = false }
files["bench/lua"] = { std = "max" }
files["examples/bullets"] = { std = "luajit+love" }
files["tests/lua/love"] = { std = "luajit+love" }
