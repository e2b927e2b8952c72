-- tilecollider, against the original if tilecollider.lua is on Lua's path.
local harness = require "harness"

local COUNT = 10000
local open = package.loadlib(assert(package.searchpath("tilecollider", package.cpath)),
    "luaopen_tilecollider")

-- Each contender gets its own copy of the loop, so that LuaJIT compiles it for that one alone.
local LOOP = [[
    local class, cells, heightmaps, xs, ys, results = ...
    local handler = class(function(x, y) return cells[y][x] end, 16, 16,
        function(_, tile) return tile ~= 0 end, heightmaps)
    local boxes = {}
    return function()
        for i = 1, #xs do
            local x, y = xs[i], ys[i]
            %s
        end
    end
]]

---@param workload string
---@param calls integer how many the body of the loop makes
---@param body string
---@param heightmaps table? if it has tile 2, that replaces a fifth of tile 1
---@param wrap (fun(run: function): function)?
local function race(workload, calls, body, heightmaps, wrap)
    if not harness.wanted(workload) then
        return
    end
    local cells, random, xs, ys = harness.map().cells, harness.random(5), {}, {}
    for i = 1, COUNT do
        xs[i], ys[i] = random(400, 16000) / 4, random(400, 16000) / 4
    end
    for row = 1, heightmaps and heightmaps[2] and 254 or 0 do
        for column = 1, 254 do
            cells[row][column] = cells[row][column] and (random(1, 5) == 1 and 2 or 1)
        end
    end
    local raced = harness.race_copies(workload, calls * COUNT, 21, function()
        local contenders = {}
        for i, class in ipairs { open(), harness.optional "tilecollider" } do
            local results = {}
            local run = load(LOOP:format(body))(class, cells, heightmaps, xs, ys, results)
            contenders[i] = {
                name = i == 1 and "cobble" or "tilecollider",
                run = wrap and wrap(run) or run,
                results = results,
            }
        end
        return contenders
    end)
    for i = 1, COUNT do
        assert(raced[1].results[i] == raced[#raced].results[i], "results differ")
    end
end

local RIGHT = "results[i] = handler:rightResolve(x, y, 12, 14)"
race("resolve", 1, RIGHT)
harness.goal_faster("resolve", "tilecollider", jit and 1 or 2)

race("resolve-sides", 4, [[
    results[i] = handler:rightResolve(x, y, 12, 14) + handler:leftResolve(x, y, 12, 14)
        + handler:topResolve(x, y, 12, 14) + handler:bottomResolve(x, y, 12, 14)]])

local slope = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16 }
race("resolve-slopes", 1, RIGHT, { { horizontal = slope } })

-- A game: 200 boxes that fall and bounce, on a map where a fifth of the tiles are slopes.
race("resolve-game", 2, [[
    local box = boxes[i % 200 + 1] or { x = x, y = y, dx = i % 7 - 3.25, dy = 0 }
    boxes[i % 200 + 1] = box
    x, y = box.x + box.dx, box.y + box.dy
    box.x = (box.dx > 0 and handler.rightResolve or handler.leftResolve)(handler, x, box.y, 12, 14)
    box.y = (box.dy > 0 and handler.bottomResolve or handler.topResolve)(handler, box.x, y, 12, 14)
    box.dx = box.x == x and box.dx or -box.dx
    box.dy = box.y < y and -3 or box.y > y and 0 or math.min(box.dy + 0.25, 5)
    if math.min(box.x, box.y) < 16 or math.max(box.x, box.y) > 4064 then
        box.x, box.y = xs[i], ys[i]
    end
    results[i] = box.x + box.y]], { [2] = { horizontal = slope, vertical = slope } })

race("resolve-coroutine", 1, RIGHT, nil, function(run)
    return function() coroutine.wrap(run)() end
end)
