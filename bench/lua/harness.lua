-- What the Lua benchmarks share: timing, the lines that bench/harness/scripts.c reads, and inputs.
-- To run one by hand, from this folder: lua5.4 bench_move.lua lua54 [WORKLOAD...]

local harness = {}

local prefix = (arg[1] or (jit and "luajit" or "lua54")) .. "-"

--- Whether the command line asks for a workload. Names here leave out the interpreter's prefix.
---@param workload string
---@return boolean
function harness.wanted(workload)
    for i = 2, #arg do
        if (prefix .. workload):sub(1, #arg[i]) == arg[i] then
            return true
        end
    end
    return #arg < 2
end

--- Another library, if the user has installed it.
---@param name string
---@return any
function harness.optional(name)
    local path = package.searchpath(name, package.path)
    return path and dofile(path)
end

---@class harness.Contender
---@field name string
---@field run fun(): number? does the work, and may return how many units it was
---@field prepare fun()? not timed; comes before each run
---@field every integer? a slow contender may run only every so many rounds

---@param values number[]
---@return number
local function median(values)
    table.sort(values)
    return values[math.ceil(#values / 2)]
end

---@param units number
---@param rounds integer
---@param contenders harness.Contender[]
---@return number[] medians
local function time_in_turn(units, rounds, contenders)
    local times = {}
    collectgarbage()
    for round = 0, rounds do
        for i, contender in ipairs(contenders) do
            times[i] = times[i] or {}
            if round % (contender.every or 1) == 0 then
                if contender.prepare then
                    contender.prepare()
                end
                local start = os.clock()
                local done = contender.run() or units
                local time = (os.clock() - start) * 1e9 / done
                table.insert(times[i], round > 0 and time or nil)
            end
        end
    end
    for i = 1, #times do
        times[i] = median(times[i])
    end
    return times
end

---@param workload string
---@param contender harness.Contender
---@param time number
local function print_row(workload, contender, time)
    print(("row,%s%s,%s,%.2f"):format(prefix, workload, contender.name, time))
end

--- Runs the contenders in turn, after a round to warm up, and prints the median for one unit.
---@param workload string
---@param units number
---@param rounds integer
---@param contenders harness.Contender[]
---@return number[] medians
function harness.race(workload, units, rounds, contenders)
    local times = time_in_turn(units, rounds, contenders)
    for i, contender in ipairs(contenders) do
        print_row(workload, contender, times[i])
    end
    return times
end

--- As race, for contenders written in Lua. Which traces LuaJIT grows depends on where their code
--- lies in memory, so there this takes the median over several fresh copies.
---@param workload string
---@param units number
---@param rounds integer
---@param load_contenders fun(): harness.Contender[]
---@return harness.Contender[] contenders the last copies
function harness.race_copies(workload, units, rounds, load_contenders)
    local times, copies = {}, {}
    for copy = 1, jit and 15 or 1 do
        if jit then
            jit.flush()
        end
        copies[copy] = load_contenders()
        for i, time in ipairs(time_in_turn(units, rounds, copies[copy])) do
            times[i] = times[i] or {}
            times[i][copy] = time
        end
    end
    for i, contender in ipairs(copies[1]) do
        print_row(workload, contender, median(times[i]))
    end
    return copies[#copies]
end

--- Times Cobble alone, if the workload is wanted. `build` gives the units of a run, and the run.
---@param workload string
---@param build fun(): number, function, function?
function harness.time(workload, build)
    if harness.wanted(workload) then
        local units, run, prepare = build()
        harness.race(workload, units, 9, { { name = "cobble", run = run, prepare = prepare } })
    end
end

---@param workload string
---@param theirs string
---@param times number
function harness.goal_faster(workload, theirs, times)
    print(("faster,%s%s,cobble,%s,%g"):format(prefix, workload, theirs, times))
end

--- No cliffs: the workload should cost at most four times the plain one.
---@param workload string
---@param plain string
function harness.goal_within(workload, plain)
    print(("within,%s%s,cobble,%s%s,4"):format(prefix, workload, prefix, plain))
end

---@param name string
---@param value number
---@param unit string
---@param at_most number
function harness.figure(name, value, unit, at_most)
    print(("figure,%s%s,%g,%s,%g"):format(prefix, name, value, unit, at_most))
end

--- A function that gives whole numbers from low to high, alike on every Lua.
---@param seed integer
---@return fun(low: integer, high: integer): integer
function harness.random(seed)
    return function(low, high)
        seed = seed * 48271 % 2147483647
        return low + seed % (high - low + 1)
    end
end

---@class harness.Map
---@field columns integer
---@field rows integer
---@field tile integer
---@field cells table<integer, table<integer, integer|false>> by row and column, from 0

--- A solid border, and rectangles of 2-10 by 1-4 cells until a fifth is solid.
---@param side integer? in cells
---@param tile integer?
---@return harness.Map
function harness.map(side, tile)
    side = side or 256
    local cells, random, last = {}, harness.random(1), side - 1
    for row = 0, last do
        cells[row] = {}
        for column = 0, last do
            cells[row][column] = (row % last == 0 or column % last == 0) and 1
        end
    end
    local left = (side - 2) ^ 2 / 5
    while left > 0 do
        local x, y, width = random(1, last - 1), random(1, last - 1), random(2, 10)
        for row = y, math.min(y + random(1, 4) - 1, last) do
            for column = x, math.min(x + width - 1, last) do
                left = left - (cells[row][column] and 0 or 1)
                cells[row][column] = 1
            end
        end
    end
    return { columns = side, rows = side, tile = tile or 16, cells = cells }
end

--- Tile 1 is whole, 2 is a `/` slope and 3 a `\`.
---@param map harness.Map
---@return cobble.World
function harness.world(map)
    local world = require("cobble").world {
        columns = map.columns, rows = map.rows, tile_width = map.tile, tile_height = map.tile,
    }
    local rising, falling = {}, {}
    for i = 1, map.tile do
        rising[i], falling[i] = i, map.tile + 1 - i
    end
    world:define_tile(1, {})
    world:define_tile(2, { heights = rising })
    world:define_tile(3, { heights = falling })
    for row, cells in pairs(map.cells) do
        for column, id in pairs(cells) do
            world:set_tile(column, row, id or 0)
        end
    end
    return world
end

---@class harness.Crowd
---@field count integer
---@field x integer[]
---@field y integer[]
---@field dx number[]
---@field dy number[]

--- Boxes of 12 by 14 in empty cells, with fractional velocities of up to `speed` pixels a frame.
---@param map harness.Map
---@param count integer
---@param speed integer
---@return harness.Crowd
function harness.crowd(map, count, speed)
    local crowd, random = { count = count, x = {}, y = {}, dx = {}, dy = {} }, harness.random(2)
    local taken = {}
    for i = 1, count do
        local column, row
        repeat
            column, row = random(1, map.columns - 2), random(1, map.rows - 2)
        until not map.cells[row][column] and not taken[row * map.columns + column]
        taken[row * map.columns + column] = true
        crowd.x[i] = column * map.tile + random(0, map.tile - 12)
        crowd.y[i] = row * map.tile + random(0, map.tile - 14)
        crowd.dx[i] = random(-256 * speed, 256 * speed) / 256
        crowd.dy[i] = random(-256 * speed, 256 * speed) / 256
    end
    return crowd
end

---@param crowd harness.Crowd
---@param world cobble.World
---@param settings cobble.BodySettings? its position and size are overwritten
---@return cobble.Body[]
function harness.add_crowd(crowd, world, settings)
    local bodies = {}
    settings = settings or {}
    settings.width, settings.height = 12, 14
    for i = 1, crowd.count do
        settings.x, settings.y = crowd.x[i], crowd.y[i]
        bodies[i] = world:add(settings)
    end
    return bodies
end

--- One frame of a crowd, whose velocities reverse on a hit.
---@param bodies cobble.Body[]
---@param crowd harness.Crowd
function harness.move(bodies, crowd)
    local dx, dy = crowd.dx, crowd.dy
    for i = 1, #bodies do
        local _, _, hit_x, hit_y = bodies[i]:move(dx[i], dy[i])
        if hit_x then
            dx[i] = -dx[i]
        end
        if hit_y then
            dy[i] = -dy[i]
        end
    end
end

return harness
