-- The step with its enter and leave hooks, for each sensor plus each pair that it holds.
local cobble = require "cobble"
local harness = require "harness"

local events = 0
local function hook(record)
    events = events + (record.distance_to_other and 1 or 0)
end

---@class Scene
---@field count integer? bodies; default 10,000
---@field place (fun(i: integer, random: function): integer, integer)? default: evenly spread
---@field radius (fun(i: integer, random: function): number?)? nil gives the body no radar
---@field type (fun(i: integer): string)?
---@field on_step function?
---@field churn integer? how many bodies are replaced each frame

--- Spread evenly, a radar of radius 64 sees about ten others.
---@param scene Scene
---@return number, function, function
local function build(scene)
    local world, random, count = cobble.world(), harness.random(4), scene.count or 10000
    local side, bodies, radars = math.floor(math.sqrt(count * 1287)), {}, {}
    local crowd, oldest, units = { dx = {}, dy = {} }, 0, 0
    world:define_type "Target"
    world:define_type "Bystander"
    local function add(i)
        local x, y = random(0, side), random(0, side)
        if scene.place then
            x, y = scene.place(i, random)
        end
        local radius = not scene.radius and 64 or scene.radius(i, random)
        bodies[i] = world:add { x = x, y = y, type = scene.type and scene.type(i) or "Target" }
        radars[i] = radius and bodies[i]:radar {
            radius = radius, interval = 1, target_types = { "Target" },
            on_enter = hook, on_leave = hook, on_step = scene.on_step,
        }
        crowd.dx[i], crowd.dy[i] = random(-8, 8) / 4, random(-8, 8) / 4
    end
    for i = 1, count do
        add(i)
    end
    world:step()
    for _, radar in pairs(radars) do
        units = units + 1 + #radar:held()
    end
    return units, function() world:step() end, function()
        for _ = 1, scene.churn or 0 do
            oldest = oldest % count + 1
            bodies[oldest]:remove()
            add(oldest)
        end
        harness.move(bodies, crowd)
    end
end

---@param workload string
---@param scene Scene
local function time(workload, scene)
    harness.time(workload, function() return build(scene) end)
end

---@param workload string
---@param scene Scene
local function no_cliff(workload, scene)
    time(workload, scene)
    harness.goal_within(workload, "radars-10k")
end

time("radars-100", { count = 100 })
time("radars-10k", {})
time("radars-100k", { count = 100000 })
time("radars-on-step", { on_step = hook })

no_cliff("radars-heap", {
    count = 500,
    place = function(_, random) return random(0, 20), random(0, 20) end,
})
no_cliff("radars-clusters", {
    place = function(i, random)
        return i % 4 * 1e6 + random(0, 1800), i % 4 * 1e6 + random(0, 1800)
    end,
})
no_cliff("radars-mixed", {
    radius = function(i, random) return i % 500 == 0 and 2000 or random(8, 100) end,
})
no_cliff("radars-bystanders", {
    count = 101000,
    place = function(i, random) return random(0, i > 1000 and 9999 or 999), random(0, 999) end,
    radius = function(i) return i <= 1000 and 64 or nil end,
    type = function(i) return i == 1 and "Target" or "Bystander" end,
})
no_cliff("radars-one-over-many", {
    place = function(i, random)
        local reach = i == 1 and 0 or 1000
        return random(-reach, reach), random(-reach, reach)
    end,
    radius = function(i) return i == 1 and 1200 or nil end,
})
no_cliff("radars-churn", { churn = 100 })
