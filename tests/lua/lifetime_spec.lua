local cobble = require "cobble"
local helpers = require "helpers"
local collect, finalizer = helpers.collect, helpers.finalizer

--- Runs the function where no stale stack slot can keep its locals alive.
local function apart(f)
    return coroutine.wrap(f)()
end

describe("the collector", function()
    it("keeps a world for its body, its sensor or its snapshot", function()
        local body = apart(function() return cobble.world():add { x = 1 } end)
        local radar = apart(function() return cobble.world():add { x = 2 }:radar {} end)
        local snapshot = apart(function() return cobble.world():snapshot() end)
        collect()
        assert.equal(2, (body:move(1, 0)))
        assert.equal(3, (radar.owner:move(1, 0)))
        snapshot:destroy()
    end)

    it("keeps a body and its hooks for their world", function()
        local world, seen = helpers.world { "." }, nil
        apart(function()
            world:add { type = "Coin" }.value = 10
            world:add {}:radar {
                interval = 1, target_types = { "Coin" },
                on_enter = function(c) seen = c.other_inst.value end,
            }
        end)
        collect()
        world:step()
        assert.equal(10, seen)
    end)

    it("frees a world whose hooks, fields and snapshots refer to it", function()
        local weak = setmetatable({}, { __mode = "k" })
        apart(function()
            local world = cobble.world()
            local body = world:add {}
            body.world, body.snapshot = world, world:snapshot()
            weak[body:radar { on_enter = function() return world, body end }] = true
            weak[world], weak[body] = true, true
            world:step()
        end)
        collect()
        assert.is_nil(next(weak))
    end)

    it("frees removed bodies and sensors once they have left", function()
        local world, weak = helpers.world { "." }, setmetatable({}, { __mode = "k" })
        local settings = { interval = 1, target_types = { "Coin" } }
        local keeper = world:add {}
        keeper:radar(settings)
        apart(function()
            local coin, radar = world:add { type = "Coin" }, keeper:radar(settings)
            weak[coin], weak[radar], weak[coin:radar(settings)] = true, true, true
            world:step()
            coin:remove()
            radar:remove()
            world:step()
        end)
        collect()
        assert.is_nil(next(weak))
    end)

    it("hears of the memory that the core takes", function()
        local weak, most = setmetatable({}, { __mode = "v" }), 0
        for i = 1, 60 do
            local world = cobble.world { columns = 2000, rows = 2000, tile_width = 8, tile_height = 8 }
            world:define_tile(1)
            for row = 0, 1999, 16 do
                for column = 0, 1999, 64 do
                    world:set_tile(column, row, 1)
                end
            end
            weak[i] = world
            local count = 0
            for _ in pairs(weak) do
                count = count + 1
            end
            most = math.max(most, count)
        end
        assert.is_true(most < 30)
    end)

    it("leaves what a finalizer brings back safe to call", function()
        local kept
        apart(function()
            local objects = {}
            finalizer(function() kept = objects end)
            objects.world = helpers.world { "#" }
            objects.body = objects.world:add { width = 1, height = 1 }
            objects.radar, objects.snapshot = objects.body:radar {}, objects.world:snapshot()
        end)
        collect()
        local world, body, radar = kept.world, kept.body, kept.radar
        assert.is_false(body.alive or radar.alive)
        for _, call in ipairs {
            function() body:move(1, 1) end, function() return body.x end, function() world:step() end,
            function() radar.radius = 1 end, function() world:restore(kept.snapshot) end,
            function() world:move_many({ body }, { 1 }, { 1 }) end,
        } do
            helpers.fails("collected", call)
        end
        body:remove()
        radar:remove()
        kept.snapshot:destroy()
    end)

    it("may run finalizers that use the world in the middle of any call", function()
        local world, random, running, ran = helpers.world { "#~" }, helpers.random(9), true, 0
        local held = {}
        local function note(change)
            return function(other, sensor)
                assert(other.x and sensor.owner.x)
                held[other] = (held[other] or 0) + change
            end
        end
        local settings = {
            interval = 1, target_types = { "Coin" }, detail_mode = false, radius = 4,
            on_enter = note(1), on_leave = note(-1),
        }
        local function churn()
            local bodies = world:query_box(0, 0, 999, 999)
            if #bodies > 150 then
                bodies[random(1, #bodies)]:remove()
            end
            local body = world:add { x = random(0, 99), y = random(0, 99), type = "Coin" }
            if not pcall(function() body:radar(settings).on_leave = settings.on_leave end) then
                assert(not body.alive)
            end
        end
        local function arm()
            finalizer(function()
                if running then
                    ran = ran + 1
                    churn()
                end
            end)
        end
        local snapshot
        for _ = 1, 1500 do
            arm()
            churn()
            snapshot = world:snapshot(snapshot)
            world:step()
        end
        running = false
        assert.is_true(ran > 100)
        for _, body in ipairs(world:bodies()) do
            assert.is_true(body.alive)
            body:remove()
        end
        world:step()
        for _, count in pairs(held) do
            assert.equal(0, count)
        end
    end)
end)
