local helpers = require "helpers"
local fails, identical = helpers.fails, helpers.identical

describe("a sensor", function()
    local world, guard, hero, log
    before_each(function()
        world, log = helpers.world { "...#" }, {}
        guard = world:add { x = 8, y = 8 }
        hero = world:add { x = 11, y = 12, width = 4, height = 4, type = "Player" }
        hero.name = "hero"
    end)

    --- Settings with hooks that write to the log.
    local function logging(settings)
        settings.interval, settings.target_types = 1, { "Actor" }
        for _, event in ipairs { "enter", "step", "leave" } do
            settings["on_" .. event] = settings["on_" .. event] or function(c)
                log[#log + 1] = event .. " " .. c.other_inst.name
            end
        end
        return settings
    end

    local function step()
        log = {}
        world:step()
        return table.concat(log, ", ")
    end

    local function add_player(name)
        local body = world:add { x = 9, y = 9, type = "Player" }
        body.name = name
        return body
    end

    it("has defaults, and every setting can be assigned", function()
        local sensor = guard:sensor {}
        local changes = {
            { "is_enabled", true, false }, { "detail_mode", true, false }, { "interval", 5, 2 },
            { "phase", 0, 1 }, { "radius", 30, 2.5 }, { "offset", { 0, 0 }, { 1, 2 } },
            { "target_instances", {}, { hero } }, { "target_types", {}, { "Coin" } },
            { "exclude_myself", true, false }, { "precise_collision_masks", false, true },
            { "order_instances", false, true }, { "line_of_sight", false, { "solid", "water" } },
            { "direction", { 0, 0 }, { 0.5, -1 } }, { "field_of_view", 360, 90 },
            { "leave_margin", 0, 3 }, { "swept", false, true }, { "name", "sensor", "feet" },
            { "on_enter", nil, print }, { "on_step", nil, error }, { "on_leave", nil, type },
        }
        for _, change in ipairs(changes) do
            assert.same(change[2], sensor[change[1]])
            sensor[change[1]] = change[3]
        end
        for _, change in ipairs(changes) do
            assert.same(change[3], sensor[change[1]])
        end
        sensor:remove()
        sensor:remove()
        identical({ false, guard, "sensor", 2.5, "feet", print },
            { sensor.alive, sensor.owner, sensor.kind, sensor.radius, sensor.name, sensor.on_enter })
        fails("removed", function() sensor.radius = 1 end)
    end)

    it("refuses bad settings, and stays as it was", function()
        local radar = guard:radar {}
        fails("radius", guard.radar, guard, { radius = -1 })
        fails("interval", function() radar.interval = 0 end)
        fails('unknown type "Dragon"', function() radar.target_types = { "Dragon" } end)
        fails("target_instances must be a body", function() radar.target_instances = { {} } end)
        fails("on_enter must be a function", function() radar.on_enter = 3 end)
        fails('did you mean "radius"', function() radar.raduis = 3 end)
        fails("cannot be assigned", function() radar.owner = hero end)
        assert.same({ 5, {} }, { radar.interval, radar.target_types })
    end)

    it("enters, steps and leaves", function()
        local radar = guard:radar(logging {})
        assert.equal("enter hero", step())
        identical({ hero }, radar:held())
        assert.equal("step hero", step())
        radar.on_step = nil
        assert.equal("", step())
        hero.x = 100
        assert.equal("leave hero", step())
        identical({}, radar:held())
    end)

    it("gives each kind of hook a fresh record, and the sensor", function()
        local got = {}
        local function keep(record, sensor) got[sensor.kind] = record end
        hero:sensor { radius = 2 }
        for _, kind in ipairs { "radar", "sensor", "collision_radar" } do
            guard[kind](guard, { radius = 7, interval = 1, target_instances = { hero }, on_enter = keep })
        end
        world:step()
        local record = { other_inst = hero, distance_to_other = 5, distance_to_border = 2 }
        assert.same(record, got.radar)
        assert.same(record, got.collision_radar)
        record.overlap_distance = 4
        assert.same(record, got.sensor)
        assert.equal(hero, got.sensor.other_inst)
    end)

    it("gives just the body without detail_mode", function()
        local seen
        guard:radar(logging { detail_mode = false, on_enter = function(other) seen = other end })
        step()
        assert.equal(hero, seen)
    end)

    it("sees in a cone, and not through walls", function()
        hero:remove()
        for name, at in pairs { near = { 40, 8 }, hidden = { 80, 8 }, aside = { 8, 40 } } do
            add_player(name):set_position(at[1], at[2])
        end
        guard:radar(logging {
            radius = 100, direction = { 1, 0 }, field_of_view = 90, line_of_sight = true,
        })
        assert.equal("enter near", step())
    end)

    it("names a target that was removed long ago, whose slot has been reused", function()
        local radar = guard:radar(logging {})
        step()
        radar.is_enabled = false
        hero:remove()
        hero = nil
        for _ = 1, 300 do
            add_player("passer"):remove()
            step()
        end
        helpers.collect()
        add_player "heir"
        radar.is_enabled = true
        assert.equal("enter heir, leave hero", step())
    end)

    it("lets a hook remove its owner and add a body", function()
        add_player "friend"
        local radar = guard:radar(logging {
            on_enter = function(c)
                guard:remove()
                add_player "new"
                log[#log + 1] = "enter " .. c.other_inst.name
            end,
        })
        assert.equal("enter hero, enter friend", step())
        assert.is_false(radar.alive)
        assert.equal("leave hero, leave friend", step())
        assert.equal("", step())
    end)

    it("loses no event to a hook that raises an error", function()
        add_player "friend"
        guard:radar(logging {
            on_enter = function(c)
                assert(c.other_inst ~= hero, "tripped")
                log[#log + 1] = "enter " .. c.other_inst.name
            end,
        })
        local ok, trace = xpcall(step, debug.traceback)
        assert.is_false(ok)
        assert.matches("tripped", tostring(trace))
        assert.equal("enter friend, step hero, step friend", step())
    end)

    it("refuses a step from its own world's hook, even through a coroutine", function()
        local other = helpers.world { "." }
        other:add { type = "Player" }
        other:add {}:radar(logging { on_enter = error, on_step = function() end })
        assert.is_false(pcall(other.step, other))
        local refused = 0
        guard:radar(logging {
            on_enter = function()
                fails("from a hook", step)
                fails("from a hook", coroutine.wrap(step))
                other:step()
                refused = refused + 1
            end,
        })
        step()
        assert.equal(1, refused)
        assert.equal("step hero", step())
    end)

    it("lets a hook yield, and loses no event if it is never resumed", function()
        add_player "friend"
        local radar = guard:radar(logging { on_enter = coroutine.yield, on_step = coroutine.yield })
        local stepper = coroutine.wrap(step)
        assert.equal("hero", stepper().other_inst.name)
        assert.equal("friend", stepper().other_inst.name)
        assert.equal("", stepper())
        assert.equal("hero", coroutine.wrap(step)().other_inst.name)
        radar.on_step = logging({}).on_step
        assert.equal("step friend, step hero, step friend", step())
    end)
end)
