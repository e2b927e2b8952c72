local helpers = require "helpers"
local tilecollider = require "tilecollider"
local fails = helpers.fails

local function yes()
    return true
end

--- A handler over one tile of 4 pixels at (0, 0).
local function one_tile(heights)
    return tilecollider(function(x, y)
        return x == 0 and y == 0 and "t"
    end, 4, 4, yes, heights and { t = { vertical = heights, horizontal = heights } })
end

-- A coroutine takes another path through the module than the main thread does.
local places = {
    ["on the main thread"] = function(test) return test end,
    ["in a coroutine"] = function(test) return coroutine.wrap(test) end,
}

for place, wrap in pairs(places) do
    local function test(name, body)
        it(name, function() wrap(body)() end)
    end

    describe("tilecollider " .. place, function()
        test("matches the recorded results and callbacks", function()
            local count = 0
            for _, scene in ipairs(require "tilecollider_cases") do
                local asked
                local handler = tilecollider(function(x, y)
                    local tile = x >= -2 and (scene.rows[y + 3] or ""):sub(x + 3, x + 3)
                    return tile ~= "" and tile ~= "." and tile or nil
                end, scene.tw, scene.th, function(side, tile, x, y)
                    asked[#asked + 1] = tile .. x .. "," .. y
                    return tile ~= "o" and (tile ~= "-" or side == "bottom")
                end, scene.heightmaps, scene.start_zero)
                for _, call in ipairs(scene.calls) do
                    asked = {}
                    local result = handler[call[1] .. "Resolve"](handler, helpers.unpack(call, 2, 5))
                    assert.same({ call[6], call[7] }, { result, table.concat(asked, " ") })
                    count = count + 1
                end
            end
            assert.is_true(count > 300)
        end)

        test("blocks at the far edge with a height of 0", function()
            local handler = one_tile { 0, 0, 0, 0 }
            assert.equal(2, handler:bottomResolve(1, 3, 2, 2))
            assert.equal(0, handler:leftResolve(-1, 1, 2, 2))
            assert.equal(1, handler:rightResolve(1, 1, 2, 2))
        end)

        test("rests a box on a peak between its ends", function()
            local handler = one_tile { 1, 1, 4, 1 }
            assert.equal(-2, handler:bottomResolve(0, 1, 4, 2))
            assert.equal(4, handler:topResolve(0, 1, 4, 2))
            assert.equal(-2, handler:rightResolve(1, 0, 2, 4))
            assert.equal(4, handler:leftResolve(1, 0, 2, 4))
        end)

        test("sees a peak or a bad height put anywhere under the box, and nowhere else", function()
            local heights = {}
            for i = 1, 40 do
                heights[i] = 1
            end
            local handler = one_tile(heights)
            handler.tileWidth = 40
            for _, width in ipairs { 1, 7, 7.5, 8, 15, 15.5, 16, 30 } do
                for i = 1, 39 do
                    local under = i >= 3 and i < 3.75 + width
                    heights[i] = 3
                    assert.equal(under and 3 or 1, handler:topResolve(2.75, 0, width, 1))
                    heights[i] = 0 / 0
                    assert.equal(not under, (pcall(handler.topResolve, handler, 2.75, 0, width, 1)))
                    heights[i] = 1
                end
            end
        end)

        test("gives a box of zero size its cell, and both heights at a boundary", function()
            assert.equal(4, one_tile():leftResolve(0, 0, 0, 0))
            assert.equal(4, one_tile():rightResolve(4, 0, 0, 0))
            local handler = one_tile { 1, 3, 2, 1 }
            for x, y in pairs { [0] = 3, [0.5] = 3, [1] = 1, [2] = 1, [2.5] = 2, [3] = 2 } do
                assert.equal(y, handler:bottomResolve(x, 3.5, 0, 0))
            end
        end)

        test("reads its fields anew on each call", function()
            local handler = tilecollider.new()
            handler.tileWidth, handler.tileHeight, handler.isResolvable = 2, "2", yes
            handler.getTile = function(x, y) return x == 1 and y == 1 and 7 end
            assert.equal(4, handler:leftResolve(2.5, 2.5, 1, 1))
            handler.heightmaps[7] = { horizontal = { 1, 1 } }
            assert.equal(3, handler:leftResolve(2.5, 2.5, 1, 1))
            handler.startzero = false
            assert.equal(1, handler:leftResolve(0.5, 0.5, 1, 1))
        end)

        test("gives integers where Lua's arithmetic would", function()
            local kind = math.type or type
            assert.equal(kind(1), kind(one_tile():rightResolve(0.5, 0, 2, 2)))
            assert.equal(kind(1.0), kind(one_tile():rightResolve(0, 0, 2.0, 2)))
            assert.equal(kind(1), kind(one_tile():leftResolve(0, 0, 2.0, 2)))
            assert.equal(kind(1.0), kind(one_tile():leftResolve(9.0, 0, 2, 2)))
            assert.equal(kind(1), kind(one_tile { 0.5, 2, 3.0, 4 }:topResolve(0, 0, 2, 2)))
            assert.equal(kind(1.0), kind(one_tile { 0.5, 2, 3.0, 4 }:topResolve(0, 0, 3, 2)))
        end)

        test("passes errors through, and lets callbacks call it again", function()
            local handler, thrown = one_tile { 1, 2, 3, 4 }, {}
            handler.isResolvable = function() error(thrown) end
            assert.equal(thrown, select(2, pcall(handler.topResolve, handler, 0, 0, 2, 2)))
            handler.isResolvable = function(side)
                return side == "top" or handler:topResolve(0, 0, 4, 1) == 4
            end
            assert.equal(0, handler:bottomResolve(0, 1, 2, 2))
        end)

        test("names what is wrong", function()
            local handler = one_tile()
            local resolve = handler.rightResolve
            fails("tile size is 0 by 4", tilecollider, yes, 0, 4, yes)
            fails("x is NaN", resolve, handler, 0 / 0, 0, 1, 1)
            fails("height is NaN", resolve, handler, 0, 0, 1, 0 / 0)
            fails("width must be a number, not nil", resolve, handler, 0, 0)
            fails("too large", resolve, handler, 0, 0, 1e7, 1e7)
            fails("too large", resolve, handler, 0, 0, math.huge, 0)
            fails("too far", resolve, handler, 1e300, 0, 1, 1)
            fails("colon", resolve, 0, 0, 1, 1)
            fails("too short: it needs 4", resolve, one_tile { 1, 2, 3 }, 0, 0, 1, 1)
            fails("number 2 of a heightmap", resolve, one_tile { 1, 0 / 0, 3, 4 }, 0, 0, 1, 4)
            fails("number 2 of a heightmap", resolve, one_tile { 1, {}, 3, 4 }, 0, 0, 1, 4)
            handler.tileHeight = 0
            fails("tile size is 4 by 0", resolve, handler, 0, 0, 1, 1)
        end)
    end)
end

describe("tilecollider", function()
    it("lets callbacks yield", function()
        local handler = tilecollider(coroutine.yield, 4, 4, coroutine.yield)
        local resolve = coroutine.wrap(function() return handler:rightResolve(3, 0, 2, 2) end)
        assert.same({ 0, 0 }, { resolve() })
        assert.same({ 1, 0 }, { resolve(nil) })
        assert.same({ "right", "wall", 1, 0 }, { resolve "wall" })
        assert.equal(2, resolve(true))
    end)

    it("is a class that programs can extend", function()
        assert.equal(tilecollider, getmetatable(one_tile()))
        local child = setmetatable({ tileWidth = 8 }, { __index = one_tile() })
        assert.equal(8, child:leftResolve(1, 1, 1, 1))
    end)

    -- On LuaJIT, a module loaded with the compiler off runs the resolver in C.
    it("gives the same results and callbacks on every path", function()
        local in_c = tilecollider
        if jit then
            jit.off()
            in_c = package.loadlib(package.searchpath("tilecollider", package.cpath),
                "luaopen_tilecollider")()
            jit.on()
        end
        local random = helpers.random(3)
        for round = 1, 90 do
            -- Boxes must span up to 8 heights, up to 16, and more, which LuaJIT reads in three ways.
            local most = ({ 9, 18, 40 })[round % 3 + 1]
            local tw, th, log = random(1, most), random(2, 2 * most) / 2, nil
            local shape = { vertical = {}, horizontal = {} }
            for i = 1, most do
                shape.vertical[i], shape.horizontal[i] = random(0, most), random(0, 2 * tw) / 2
            end
            local function run(class, method, ...)
                log = {}
                local handler = class(function(x, y)
                    log[#log + 1] = x .. "," .. y
                    return ({ 1, 2, 3 })[(x * 7 + y * y) % 6]
                end, tw, th, function(side, tile, x, y)
                    log[#log + 1] = side .. tile .. x .. y
                    return tile ~= 3
                end, { shape }, tw % 2 == 0)
                return tostring(handler[method](handler, ...)) .. " " .. table.concat(log, " ")
            end
            for _ = 1, 100 do
                local method = ({ "left", "right", "top", "bottom" })[random(1, 4)] .. "Resolve"
                local x, y = random(-90, 90) / 3, random(-30, 30)
                local w, h = random(-most, 2 * most), random(0, 3 * most) / 2
                assert.equal(run(in_c, method, x, y, w, h),
                    coroutine.wrap(run)(tilecollider, method, x, y, w, h))
            end
        end
    end)

    it("sets no globals", function()
        local before = {}
        for name in pairs(_G) do
            before[name] = true
        end
        package.loaded.tilecollider = nil
        require("tilecollider")(yes, 4, 4, yes):topResolve(0, 0, 1, 1)
        for name in pairs(_G) do
            assert.is_true(before[name], name)
        end
    end)
end)
