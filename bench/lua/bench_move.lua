-- Moving crowds, against bump if bump.lua is on Lua's path; and the scenes that must be no cliff.
local harness = require "harness"

local CROWD, WORK = 10000, 20000

--- Each contender moves at least WORK bodies in a run, which the clock can time.
---@param count integer
---@param frame function
---@return fun(): number
local function frames(count, frame)
    local times = math.ceil(WORK / count)
    return function()
        for _ = 1, times do
            frame()
        end
        return times * count
    end
end

---@param map harness.Map
---@param crowd harness.Crowd
---@param settings cobble.BodySettings?
---@return harness.Contender, cobble.World, cobble.Body[]
local function one_by_one(map, crowd, settings)
    local world = harness.world(map)
    local bodies = harness.add_crowd(crowd, world, settings)
    local run = frames(crowd.count, function() harness.move(bodies, crowd) end)
    return { name = "cobble", run = run }, world, bodies
end

---@param map harness.Map
---@param crowd harness.Crowd
---@return harness.Contender, cobble.World
local function batch(map, crowd)
    local world, hit_x, hit_y, dx, dy = harness.world(map), {}, {}, crowd.dx, crowd.dy
    local bodies, results = harness.add_crowd(crowd, world), { hit_x = hit_x, hit_y = hit_y }
    local run = frames(crowd.count, function()
        world:move_many(bodies, dx, dy, results)
        for i = 1, #bodies do
            if hit_x[i] then
                dx[i] = -dx[i]
            end
            if hit_y[i] then
                dy[i] = -dy[i]
            end
        end
    end)
    return { name = "cobble-batch", run = run }, world
end

--- Its best case: the boxes ignore one another, and each run of solid cells is one rectangle.
---@param bump table
---@param map harness.Map
---@param crowd harness.Crowd
---@return harness.Contender
local function with_bump(bump, map, crowd)
    local world, items, tile = bump.newWorld(2 * map.tile), {}, map.tile
    for row, cells in pairs(map.cells) do
        local first
        for column = 0, map.columns do
            if first and not cells[column] then
                world:add({ wall = true }, first * tile, row * tile, (column - first) * tile, tile)
            end
            first = cells[column] and (first or column)
        end
    end
    for i = 1, crowd.count do
        items[i] = { x = crowd.x[i], y = crowd.y[i], dx = crowd.dx[i], dy = crowd.dy[i] }
        world:add(items[i], items[i].x, items[i].y, 12, 14)
    end
    local function filter(_, other)
        return other.wall and "slide"
    end
    local function run()
        for _, item in ipairs(items) do
            local x, y, hits, count = world:move(item, item.x + item.dx, item.y + item.dy, filter)
            item.x, item.y = x, y
            for i = 1, count do
                local axis = hits[i].normal.x ~= 0 and "dx" or "dy"
                item[axis] = -item[axis]
            end
        end
    end
    return { name = "bump", run = run, every = 3 }
end

for _, size in ipairs { { "move", CROWD }, { "move-100", 100 }, { "move-100k", 100000, 512 } } do
    local workload, count = size[1], size[2]
    if harness.wanted(workload) then
        local map, bump = harness.map(size[3]), count <= CROWD and harness.optional "bump"
        local single, world = one_by_one(map, harness.crowd(map, count, 4))
        local many, twin = batch(map, harness.crowd(map, count, 4))
        harness.race(workload, count, count > CROWD and 5 or 15,
            { single, many, bump and with_bump(bump, map, harness.crowd(map, count, 4)) or nil })
        assert(world:hash() == twin:hash(), "the batch ended elsewhere")
        if count == CROWD then
            harness.goal_faster(workload, "bump", 40)
            collectgarbage "stop"
            local before = collectgarbage "count"
            local moves = single.run()
            local bytes = (collectgarbage "count" - before) * 1024
            harness.figure("move garbage", math.floor(bytes / moves), "bytes", 0)
            collectgarbage "restart"
        end
    end
end

--- Times a scene that should cost at most four times the plain workload.
---@param workload string
---@param build fun(): harness.Contender, cobble.World?, cobble.Body[]?
local function no_cliff(workload, build)
    harness.time(workload, function() return 1, build().run end)
    harness.goal_within(workload, "move")
end

no_cliff("move-fast", function()
    local map = harness.map()
    return one_by_one(map, harness.crowd(map, CROWD, 64))
end)

no_cliff("move-bodies", function()
    local map = harness.map()
    return one_by_one(map, harness.crowd(map, CROWD, 4), { layer = "solid" })
end)

no_cliff("move-huge-bodies", function()
    local map = harness.map()
    local contender, world = one_by_one(map, harness.crowd(map, CROWD, 4), { layer = "solid" })
    for i = 1, 4 do
        world:add { x = i * 700, y = i * 600, width = 900, height = 700, layer = "solid" }
    end
    return contender
end)

no_cliff("move-odd-tiles", function()
    local map = harness.map(nil, 19)
    return one_by_one(map, harness.crowd(map, CROWD, 4))
end)

no_cliff("move-slopes", function()
    local map = harness.map()
    for row = 1, map.rows - 2 do
        for column = 1, map.columns - 2 do
            map.cells[row][column] = map.cells[row][column] and 2 + column % 2
        end
    end
    return one_by_one(map, harness.crowd(map, CROWD, 4), { climb = 2, snap = 2 })
end)

no_cliff("move-vast-map", function()
    local map = harness.map()
    local crowd = harness.crowd(map, 10, 4)
    map.columns, map.rows = 8400, 2400
    return one_by_one(map, crowd)
end)

no_cliff("move-churn", function()
    local map, settings, oldest = harness.map(), { width = 12, height = 14 }, 0
    local crowd = harness.crowd(map, CROWD, 4)
    local _, world, bodies = one_by_one(map, crowd)
    return { run = frames(CROWD, function()
        for _ = 1, CROWD / 100 do
            oldest = oldest % CROWD + 1
            bodies[oldest]:remove()
            settings.x, settings.y = crowd.x[oldest], crowd.y[oldest]
            bodies[oldest] = world:add(settings)
        end
        harness.move(bodies, crowd)
    end) }
end)
