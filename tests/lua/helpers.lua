local assert = require "luassert"

local helpers = {}

helpers.unpack = table.unpack or unpack

--- Asserts that the call raises an error that holds the text.
function helpers.fails(text, f, ...)
    local ok, message = pcall(f, ...)
    assert.is_false(ok, "no error; wanted: " .. text)
    assert.matches(text, tostring(message), 1, true)
end

function helpers.collect()
    for _ = 1, 4 do
        collectgarbage()
    end
end

--- Makes garbage that calls the function when it is collected.
function helpers.finalizer(f)
    if newproxy then
        local proxy = newproxy(true)
        getmetatable(proxy).__gc = f
        return proxy
    end
    return setmetatable({}, { __gc = f })
end

--- A function that gives whole numbers from low to high, alike on every Lua.
function helpers.random(seed)
    return function(low, high)
        seed = seed * 16807 % 2147483647
        return low + math.floor(seed / 7) % (high - low + 1)
    end
end

--- A world of 16-pixel tiles: # is whole, - is one-way, / is a slope and ~ is water.
function helpers.world(rows, walled)
    local world = require("cobble").world {
        columns = #rows[1], rows = #rows, tile_width = 16, tile_height = 16, walled = walled,
    }
    local slope = {}
    for i = 1, 16 do
        slope[i] = i
    end
    world:define_tile(1, {})
    world:define_tile(2, { one_way = "top" })
    world:define_tile(3, { heights = slope, side = "bottom" })
    world:define_tile(4, { layer = "water" })
    for row, text in ipairs(rows) do
        for column = 1, #text do
            world:set_tile(column - 1, row - 1, ("#-/~"):find(text:sub(column, column), 1, true) or 0)
        end
    end
    world:define_type("Actor")
    world:define_type("Player", "Actor")
    world:define_type("Coin")
    return world
end

--- Asserts that two lists hold the very same values, where assert.same would look inside them.
function helpers.identical(expected, found)
    assert.equal(#expected, #found)
    for i = 1, #expected do
        assert.equal(expected[i], found[i])
    end
end

--- The kilobytes of garbage that so many calls make, once LuaJIT has compiled them.
function helpers.garbage(calls, f)
    local least = math.huge
    collectgarbage "stop"
    for _ = 1, 5 do
        local before = collectgarbage "count"
        for i = 1, calls do
            f(i)
        end
        least = math.min(least, collectgarbage "count" - before)
    end
    collectgarbage "restart"
    return least
end

return helpers
