local cobble = require "cobble"
local helpers = require "helpers"
local fails, identical = helpers.fails, helpers.identical

describe("a world", function()
    it("tells what it was made with", function()
        local world = cobble.world {
            columns = 4, rows = 3, tile_width = 8, tile_height = 5, origin = { -8, 5 },
            walled = true, instruction_set = "plain C",
        }
        assert.same({ 4, 3, 8, 5, { -8, 5 }, true, "plain C" }, {
            world.columns, world.rows, world.tile_width, world.tile_height, world.origin,
            world.walled, world.instruction_set,
        })
        assert.equal(0, cobble.world().columns)
        assert.equal("plain C", cobble.instruction_sets()[1])
        assert.matches("^%d+%.%d+%.%d+$", cobble.version)
        fails("cannot be assigned", function() world.columns = 5 end)
    end)

    it("holds tiles of each shape, several to a cell", function()
        local world = cobble.world { columns = 2, rows = 1, tile_width = 3, tile_height = 2 }
        world:define_tile(1, { mask = { "#..", ".##" }, one_way = "left" })
        world:define_tile(2, { heights = { 3, 1 }, side = "right", layer = "water" })
        world:define_tile(3)
        assert.same({ "#..", ".##" }, world:get_tile_mask(1))
        assert.same({ "###", "..#" }, world:get_tile_mask(2))
        assert.same({ layer = "solid", one_way = "left", whole = false }, world:describe_tile(1))
        assert.same({ layer = "solid", whole = true }, world:describe_tile(3))
        assert.is_nil(world:describe_tile(4))
        world:set_tile(1, 0, 2)
        world:add_tile(1, 0, 1)
        assert.same({ 1, 2 }, { world:get_tile(1, 0) })
        world:set_tile(1, 0, 0)
        assert.same({ 0 }, { world:get_tile(1, 0) })
    end)

    it("names layers and types", function()
        local world = helpers.world { "." }
        world:define_layer "ladder"
        assert.same({ "solid", "water", "ladder" }, world:layers())
        assert.same({ "Actor", "Player", "Coin" }, world:types())
        assert.is_true(world:type_is("Player", "Actor"))
        assert.is_false(world:type_is("Actor", "Player"))
        assert.is_false(world:type_is(nil, "Actor"))
    end)

    it("draws through a pen", function()
        local world, drawn = helpers.world { "#-" }, {}
        local body = world:add { x = 1, y = 20, width = 3, height = 4 }
        body:radar { radius = 2.5 }
        local function note(...) drawn[#drawn + 1] = { ... } end
        world:draw { box = note, circle = note }
        assert.same({ 0, 0, 16, 16, "tile", "solid" }, drawn[1])
        assert.same({ 16, 0, 16, 16, "tile", "solid", "top" }, drawn[2])
        assert.equal(body, drawn[3][8])
        assert.same({ 1, 20, 2.5, "sensor" }, { helpers.unpack(drawn[4], 1, 4) })
        drawn = {}
        world:draw({ box = note }, 0, 18, 8, 8)
        assert.equal(1, #drawn)
        fails("out of ink", world.draw, world, { box = function() error "out of ink" end })
        assert.has_error(function() world:draw { box = function() body:move(1, 0) end } end)
        assert.equal(2, (body:move(1, 0)))
    end)
end)

describe("a body", function()
    local world
    before_each(function() world = helpers.world { "...#", "...#" } end)

    it("keeps its identity and the game's fields, and shows no others", function()
        local body = world:add { x = 3.9, y = -0.5 }
        assert.is_nil(next(body))
        body.health, body[1] = 3, "first"
        assert.same({ "first", health = 3 }, world:bodies()[1])
        identical({ body }, world:bodies())
        assert.equal("3 -1", body.x .. " " .. body.y)
        assert.is_nil(body.mana)
    end)

    it("has defaults, and every setting can be assigned", function()
        local body = world:add { width = 2, height = 1 }
        local changes = {
            { "x", 0, 5 }, { "y", 0, 6 }, { "width", 2, 3 }, { "height", 1, 2 },
            { "offset", { 0, 0 }, { 1, -1 } }, { "type", nil, "Player" }, { "layer", nil, "crate" },
            { "blocked_by", { "solid" }, { "solid", "water" } }, { "one_way", nil, "top" },
            { "climb", 0, 1 }, { "snap", 0, 2 }, { "nudge", 0, 3 }, { "top_down", false, true },
            { "mask", nil, { "#.#", "..#" } },
        }
        for _, change in ipairs(changes) do
            assert.same(change[2], body[change[1]])
            body[change[1]] = change[3]
        end
        for _, change in ipairs(changes) do
            assert.same(change[3], body[change[1]])
        end
        body.type, body.layer, body.one_way, body.mask, body.blocked_by = nil, nil, nil, nil, {}
        assert.same({ [5] = {} }, { body.type, body.layer, body.one_way, body.mask, body.blocked_by })
        assert.is_nil(next(body))
    end)

    it("takes settings that a table inherits", function()
        assert.equal(4, world:add(setmetatable({ x = 1 }, { __index = { nudge = 4 } })).nudge)
    end)

    it("changes its collider only if that fits", function()
        local body = world:add { x = 40, width = 8, height = 8 }
        assert.is_false(body:set_collider { width = 9 })
        fails("does not fit", function() body.width = 9 end)
        assert.is_true(body:set_collider { width = 9, offset = { x = -1, y = 0 } })
        assert.same({ 9, 8, { -1, 0 } }, { body.width, body.height, body.offset })
    end)

    it("is placed, freed and given remainders", function()
        local body = world:add { width = 8, height = 8 }
        body:move(1.25, -0.5)
        assert.same({ 0.25, -0.5 }, { body:get_remainder() })
        assert.same({ 1, 0 }, { body:get_motion() })
        body:set_position(43.5, 10)
        assert.same({ 0, 0 }, { body:get_remainder() })
        assert.is_false(body:unstick(2))
        assert.is_true(body:unstick())
        assert.same({ 40, 10 }, { body:get_position() })
        body:set_remainder(-0.5, 0)
        assert.equal(39, (body:move(-0.5, 0)))
    end)

    it("can be read, but not moved, once it is removed", function()
        local body = world:add { x = 7, width = 2, height = 2, type = "Coin" }
        body:remove()
        body:remove()
        local heir = world:add { x = 9 }
        assert.same({ false, 7, 2, "Coin" }, { body.alive, body.x, body.width, body.type })
        fails("removed", body.move, body, 1, 1)
        fails("removed", body.radar, body, {})
        fails("removed", function() body.x = 1 end)
        body.note = "gone"
        assert.equal(9, heir.x)
        identical({ heir }, world:bodies())
    end)
end)

describe("an error", function()
    local world = helpers.world { ".." }
    local body = world:add { width = 2, height = 2 }

    it("suggests the right name", function()
        fails('unknown option "widht"; did you mean "width"?', world.add, world, { widht = 1 })
        fails('did you mean "blocked_by"?', world.add, world, { blockedBy = {} })
        fails('did you mean "is_enabled"?', body.radar, body, { enabled = false })
        fails('did you mean "tile_width"?', cobble.world, { tilewidth = 1 })
        fails('unknown type "player"; did you mean "Player"?', world.add, world, { type = "player" })
        fails("choose from: left, right, top, bottom", world.add, world, { one_way = "up" })
        fails("unknown option 1", world.add, world, { 1, 2 })
    end)

    it("names the argument", function()
        fails("dy must be a number, not nil", body.move, body, 1)
        fails('dx must be a number, not "1"', body.move, body, "1", 1)
        fails("dx", body.move, body, 0 / 0, 1)
        fails("call methods with a colon", body.move, 1, 1)
        fails("self must be a body", body.move)
        fails("self must be a world", world.step, body)
        fails("width must be a whole number, not 1.5", world.add, world, { width = 1.5 })
        fails("x must be a number within the limit", world.add, world, { x = 1e30 })
        fails("climb", world.add, world, { climb = 129 })
        fails("top_down must be true or false", world.add, world, { top_down = 1 })
        fails("offset must be a pair", world.add, world, { offset = { 1 } })
        fails("blocked_by must be a list", world.add, world, { blocked_by = { solid = true } })
        fails("row 2 of mask", function() body.mask = { "##", "#" } end)
        fails("mask must have 16 rows", world.define_tile, world, 9, { mask = { "#" } })
        fails("heights", world.define_tile, world, 9, { heights = {} })
        fails("zero byte", world.define_type, world, "a\0b")
        fails("tile_width", cobble.world, { columns = 1, rows = 1 })
        fails("another world", world.raycast, world, 0, 0, 1, 1, { ignore = cobble.world():add {} })
        assert.same({ 0, 0, 1 }, { body.x, body.y, #world:bodies() })
    end)

    it("points at the game's line", function()
        fails("world_spec.lua:", function() body.climb = "high" end)
        fails("world_spec.lua:", function() body:move() end)
    end)
end)
