-- tilecollider, against the original if tilecollider.lua is on Lua's path.
local harness = require "harness"

local COUNT = 10000
local open = package.loadlib(package.searchpath("tilecollider", package.cpath),
    "luaopen_tilecollider")

-- Each contender gets its own copy of the loop, so that LuaJIT compiles it for that one alone.
local LOOP = [[
    local class, cells, heightmaps, xs, ys, results = ...
    local handler = class(function(x, y) return cells[y][x] end, 16, 16,
        function(_, tile) return tile ~= 0 end, heightmaps)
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
---@param heightmaps table?
---@param wrap (fun(run: function): function)?
local function race(workload, calls, body, heightmaps, wrap)
    if not harness.wanted(workload) then
        return
    end
    local cells, random, xs, ys = harness.map().cells, harness.random(5), {}, {}
    for i = 1, COUNT do
        xs[i], ys[i] = random(400, 16000) / 4, random(400, 16000) / 4
    end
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
    harness.race(workload, calls * COUNT, 21, contenders)
    for i = 1, COUNT do
        assert(contenders[1].results[i] == contenders[#contenders].results[i], "results differ")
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

race("resolve-coroutine", 1, RIGHT, nil, function(run)
    return function() coroutine.wrap(run)() end
end)
