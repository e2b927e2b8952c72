-- A million frames of adding and removing leave memory flat, and an early body is still refused.
local world = require("cobble").world()
world:define_type "Coin"

local enters, leaves = 0, 0
local settings = {
    interval = 1, target_types = { "Coin" }, detail_mode = false,
    on_enter = function() enters = enters + 1 end,
    on_leave = function() leaves = leaves + 1 end,
}
world:add {}:radar(settings)
local coin = { type = "Coin" }
local first = world:add(coin)
local body = first

--- The kilobytes in use afterward.
local function play(frames)
    for frame = 1, frames do
        body:remove()
        body = world:add(coin)
        if frame % 16 == 0 then
            body:radar(settings)
        end
        world:step()
    end
    collectgarbage()
    collectgarbage()
    return collectgarbage "count", require("cobble").memory() / 1024
end

local lua_before, core_before = play(50000)
local lua_after, core_after = play(1000000)
assert(lua_after < lua_before + 256, lua_before .. " KB in Lua became " .. lua_after)
assert(core_after == core_before, core_before .. " KB in the core became " .. core_after)
assert(enters == 1050000 and leaves == enters - 1)
assert(not first.alive and not pcall(first.move, first, 1, 1))
