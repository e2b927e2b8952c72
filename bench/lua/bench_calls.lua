-- The other calls that a game makes each frame.
local harness = require "harness"

local COUNT = 10000

--- The standard map with a crowd on it.
---@param count integer
---@return cobble.World, cobble.Body[], harness.Crowd
local function scene(count)
    local map = harness.map()
    local world, crowd = harness.world(map), harness.crowd(map, count, 4)
    world:define_type "Walker"
    return world, harness.add_crowd(crowd, world, { type = "Walker" }), crowd
end

if harness.wanted "rays" then
    local world, _, crowd = scene(COUNT)
    local x0, y0, x1, y1, random = crowd.x, crowd.y, {}, {}, harness.random(6)
    for i = 1, COUNT do
        x1[i], y1[i] = x0[i] + random(-362, 362), y0[i] + random(-362, 362)
    end
    local results, single_hits, batch_hits = { x = {}, y = {} }, 0, 0
    local function single()
        single_hits = 0
        for i = 1, COUNT do
            single_hits = single_hits + (world:raycast(x0[i], y0[i], x1[i], y1[i]) and 1 or 0)
        end
    end
    local function batch()
        batch_hits = world:raycast_many(x0, y0, x1, y1, results)
    end
    harness.race("rays", COUNT, 9,
        { { name = "cobble", run = single }, { name = "cobble-batch", run = batch } })
    assert(single_hits == batch_hits)
end

--- Times a statement about `body`, once for each of the crowd.
---@param workload string
---@param statement string
local function each_body(workload, statement)
    harness.time(workload, function()
        local world, bodies = scene(COUNT)
        local loop = "local world, bodies = ... for _, body in ipairs(bodies) do %s end"
        local run = assert(load(loop:format(statement)))
        return COUNT, function() run(world, bodies) end
    end)
end

each_body("read-position", "local _ = body.x + body.y")
each_body("set-position", "body:set_position(40, 40)")
each_body("on-floor", "body:on_floor()")
each_body("contact", "body:contact 'bottom'")
each_body("query-box", "world:query_box(body.x - 32, body.y - 32, 64, 64)")
each_body("add-remove", "world:add { x = 40, y = 40, width = 12, height = 14 }:remove()")

--- Saving and restoring bodies with radars. With `churn`, one is replaced in between.
---@param workload string
---@param count integer
---@param churn boolean?
local function rollback(workload, count, churn)
    harness.time(workload, function()
        local world, bodies, crowd = scene(count)
        local settings = { radius = 64, interval = 1, target_types = { "Walker" }, on_enter = type }
        for _, body in ipairs(bodies) do
            body:radar(settings)
        end
        harness.move(bodies, crowd)
        world:step()
        local snapshot = world:snapshot()
        return 50, function()
            for _ = 1, 50 do
                world:snapshot(snapshot)
                if churn then
                    bodies[1]:remove()
                    world:add {}:radar(settings)
                end
                world:restore(snapshot)
            end
        end
    end)
end

rollback("snapshot-1k", 1000)
rollback("snapshot-1k-churn", 1000, true)
rollback("snapshot-10k", 10000)
