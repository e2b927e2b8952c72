local helpers = require "helpers"
local fails, identical = helpers.fails, helpers.identical

describe("a snapshot", function()
    local world
    before_each(function() world = helpers.world { "...#" } end)

    it("returns to positions, tiles and the hash, any number of times", function()
        local body = world:add { width = 4, height = 4 }
        local hash, snapshot = world:hash(), world:snapshot()
        assert.matches("^" .. ("%x"):rep(16) .. "$", hash)
        for _ = 1, 2 do
            body:move(3.5, 0)
            world:set_tile(3, 0, 0)
            assert.not_equal(hash, world:hash())
            world:restore(snapshot)
            assert.same({ hash, 0, 1 }, { world:hash(), body.x, (world:get_tile(3, 0)) })
        end
    end)

    it("brings back the same objects, with the hooks that they had", function()
        local seen = {}
        local target = world:add { type = "Coin" }
        target.name = "kept"
        local radar = world:add {}:radar {
            interval = 1, target_types = { "Coin" },
            on_enter = function(c) seen[#seen + 1] = c.other_inst.name end,
        }
        local snapshot = world:snapshot()
        radar.on_enter, radar.detail_mode = error, false
        radar.owner:remove()
        target:remove()
        target = nil
        helpers.collect()
        world:restore(snapshot)
        world:step()
        assert.same({ "kept" }, seen)
        assert.is_true(radar.alive and radar.owner.alive)
        radar.owner:remove()
        assert.is_false(radar.alive)
        assert.is_nil(target)
    end)

    it("ends what was made since, even when its handle is given out again", function()
        local owner = world:add {}
        local before = world:snapshot()
        local body, radar = world:add { x = 1 }, owner:radar { radius = 1 }
        local after = world:snapshot()
        world:restore(before)
        local heir, new_radar = world:add { x = 2 }, owner:radar { radius = 2 }
        assert.same({ false, 1, false, 1 }, { body.alive, body.x, radar.alive, radar.radius })
        fails("removed", body.move, body, 1, 0)
        body:remove()
        radar:remove()
        identical({ owner, heir }, world:query_box(0, 0, 9, 9, { ignore = body }))
        assert.is_true(new_radar.alive)
        world:restore(after)
        identical({ owner, body }, world:bodies())
        assert.same({ true, true, false, false }, { body.alive, radar.alive, heir.alive, new_radar.alive })
    end)

    it("can be overwritten and destroyed, and belongs to one world", function()
        local body, snapshot = world:add {}, world:snapshot()
        body.x = 5
        assert.equal(snapshot, world:snapshot(snapshot))
        body.x = 6
        world:restore(snapshot)
        assert.equal(5, body.x)
        fails("another world", world.restore, helpers.world { "." }, snapshot)
        fails("snapshot must be a snapshot", world.restore, world, world)
        snapshot:destroy()
        snapshot:destroy()
        fails("destroyed", world.restore, world, snapshot)
    end)

    it("keeps the events that wait when a hook takes it", function()
        local snapshot, seen = nil, {}
        world:add { type = "Coin", x = 1 }
        world:add { type = "Coin", x = 2 }
        world:add {}:radar {
            interval = 1, target_types = { "Coin" }, detail_mode = false,
            on_enter = function(coin)
                seen[#seen + 1], snapshot = coin.x, snapshot or world:snapshot()
            end,
        }
        world:step()
        world:restore(snapshot)
        world:step()
        assert.same({ 1, 2, 2 }, seen)
    end)

    it("replays a random game with the same events, each enter with one leave", function()
        local log, holds = {}, {}
        local function hook(event)
            return function(other, sensor)
                local pair = sensor.owner.id .. ">" .. other.id
                assert.equal(event == "leave" or nil, holds[pair])
                holds[pair], log[#log + 1] = event == "enter" or nil, event .. pair
            end
        end
        local function play(seed, frames)
            local random = helpers.random(seed)
            for frame = 1, frames do
                for i = 1, 8 do
                    local body = world:add { x = random(0, 99), y = random(0, 99), type = "Coin" }
                    body.id = seed .. "." .. frame .. "." .. i
                    body:radar {
                        radius = 12, interval = random(1, 9), target_types = "Coin",
                        detail_mode = false, on_enter = hook "enter", on_leave = hook "leave",
                    }
                end
                for _, body in ipairs(world:bodies()) do
                    body:move(random(-3, 3), random(-3, 3))
                    if random(1, 20) == 1 then
                        body:remove()
                    end
                end
                world:step()
            end
        end
        local function copy(from)
            local to = {}
            for key, value in pairs(from) do
                to[key] = value
            end
            return to
        end
        for seed = 1, 4 do
            local snapshot, held = world:snapshot(), copy(holds)
            local function replay(with)
                world:restore(snapshot)
                log, holds = {}, copy(held)
                collectgarbage()
                play(with, 25)
                return world:hash() .. table.concat(log)
            end
            local first = replay(seed)
            assert.not_equal(first, replay(seed + 100))
            assert.equal(first, replay(seed))
        end
        for _, body in ipairs(world:bodies()) do
            body:remove()
        end
        world:step()
        assert.is_nil(next(holds))
    end)
end)
