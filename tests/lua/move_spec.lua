local helpers = require "helpers"
local fails, identical = helpers.fails, helpers.identical

describe("moving", function()
    local world, box
    before_each(function()
        world = helpers.world { "......", ".~../#", "#-####" }
        box = world:add { x = 0, y = 20, width = 8, height = 8 }
    end)

    it("gives integers, and what was hit", function()
        assert.equal("1 24", table.concat({ box:move(1.5, 9.0) }, " ", 1, 2))
        assert.same({ 2, 24, false, true }, { box:move(0.5, 1) })
        assert.same({ 3, 24, false, true }, { box:move_straight(4, 2) })
        assert.is_true(box:on_floor())
    end)

    it("looks without moving", function()
        assert.is_true(box:collide(0, 5))
        assert.is_false(box:collide(10, 0))
        assert.is_true(box:collide(10, 0, "water"))
        assert.is_true(box:collide(10, 0, { "solid", "water" }))
        assert.is_false(box:collide(0, 5, { "no such layer" }))
        assert.is_false(box:collide(0, 5, {}))
    end)

    it("drops through one-way tiles, and climbs slopes", function()
        box:set_position(20, 24)
        assert.is_true(box:drop())
        box:set_position(50, 24)
        assert.is_false(box:drop())
        box.climb = 1
        assert.same({ 64, 16, false, false }, { box:move(14, 0) })
        local floor = box:contact "bottom"
        assert.same({ "tile", 3, 4, 1, -1, 0 },
            { floor.kind, floor.tile, floor.column, floor.row, floor.slope, floor.motion_x })
        assert.is_nil(box:contact "top")
    end)

    it("reports what it met", function()
        local coin = world:add { x = 40, y = 20, width = 2, height = 2, layer = "pickup" }
        local x, y, hit_x, hit_y, report = box:move(40, 9, { passed = { "pickup", "water" } })
        assert.same({ 40, 24, false, true }, { x, y, hit_x, hit_y })
        assert.is_nil(report.hit_x)
        assert.same({
            kind = "tile", x = 40, y = 32, normal_x = 0, normal_y = -1, column = 2, row = 2,
            tile = 1, layer = "solid",
        }, report.hit_y)
        assert.equal(2, #report.passed)
        assert.equal("water", report.passed[1].layer)
        assert.equal(coin, report.passed[2].body)
    end)

    it("asks a filter, which may read but not change", function()
        local function all_but_tile_1(blocker) return blocker.tile ~= 1 and box.alive end
        assert.equal(60, select(2, box:move_straight(0, 40, { filter = all_but_tile_1 })))
        box:set_position(0, 20)
        local thrown = {}
        local ok, caught = pcall(box.move, box, 3, 40, { filter = function() error(thrown) end })
        identical({ false, thrown }, { ok, caught })
        for _, meddle in ipairs { box.remove, function() world:step() end, coroutine.yield } do
            assert.is_false(coroutine.wrap(function()
                return pcall(box.move, box, 3, 40, { filter = function() meddle(box) end })
            end)())
        end
        assert.same({ 0, 24, false, true }, { box:move(0, 40) })
    end)

    it("pushes, carries and crushes", function()
        local lid = world:add { x = 0, y = 0, width = 16, height = 4, layer = "solid" }
        assert.is_nil(lid:push(0, 20))
        assert.equal(24, box.y)
        identical({ box }, lid:push(0, 1))
        lid:set_position(0, 0)
        assert.same({ 0, 20, false, true }, { lid:shove(0, 30) })
    end)

    it("moves many as it moves one", function()
        local twin = helpers.world { "......", ".~../#", "#-####" }
        local random, many, single, dx, dy = helpers.random(1), {}, {}, {}, {}
        box:remove()
        for i = 1, 50 do
            local settings = { x = random(0, 90), y = random(-30, 8), width = 3, height = 3, layer = "solid" }
            many[i], single[i] = world:add(settings), twin:add(settings)
            dx[i], dy[i] = random(-99, 99) / 8, random(0, 400) / 8
        end
        local results = { x = {}, y = {}, hit_x = {}, hit_y = {} }
        world:move_many(many, dx, dy, results)
        for i = 1, 50 do
            assert.same({ single[i]:move(dx[i], dy[i]) },
                { results.x[i], results.y[i], results.hit_x[i], results.hit_y[i] })
        end
        world:move_many({}, {}, {})
    end)

    it("moves none if one entry is bad", function()
        local gone = world:add {}
        gone:remove()
        local before = world:hash()
        fails("bodies[2] has been removed", world.move_many, world, { box, gone }, { 1, 1 }, { 1, 1 })
        fails("bodies[2] is not a body", world.move_many, world, { box, 7 }, { 1, 1 }, { 1, 1 })
        fails("bodies[1] is not a body", world.move_many, helpers.world { "." }, { box }, { 1 }, { 1 })
        fails("dy[2] must be a number", world.move_many, world, { box, box }, { 1, 1 }, { 1 })
        fails("bodies must be a list", world.move_many, world, nil, {}, {})
        fails('"hit_x"', world.move_many, world, { box }, { 1 }, { 1 }, { hitx = {} })
        assert.has_error(function() world:move_many({ box, box }, { 1, 0 / 0 }, { 1, 1 }) end)
        assert.equal(before, world:hash())
    end)

    it("makes no garbage", function()
        local bodies, amounts, results = { box }, { 0.5 }, { x = {}, hit_y = {} }
        local ray_results = { x = {}, what = {} }
        assert.equal(0, helpers.garbage(2000, function(i)
            box:move(i % 3 - 1, 0.5)
            box.x = box.x + 0
            world:move_many(bodies, amounts, amounts, results)
            world:raycast(0, 0, 5, 50)
            world:raycast_many(amounts, amounts, amounts, amounts, ray_results)
        end))
    end)
end)

describe("casting", function()
    local world = helpers.world({ "...#", "~..." }, true)
    local crate = world:add { x = 20, y = 20, width = 4, height = 4, layer = "solid" }

    it("gives the pixel, the normal and what was hit", function()
        assert.same({ 48, 4, -1, 0, 1, 3, 0 }, { world:raycast(0.5, 4, 60, 4) })
        identical({ 21, 20, 0, -1, crate }, { world:raycast(21, 0, 21, 30) })
        assert.same({ 21, 32, 0, -1, "edge" }, { world:raycast(21, 0, 21, 40, { ignore = crate }) })
        assert.equal(16, select(2, world:raycast(2, 0, 2, 30, { layers = { "water" } })))
        assert.is_nil(world:raycast(0, 0, 10, 30))
    end)

    it("casts many as it casts one", function()
        local results = { x = {}, y = {}, normal_x = {}, normal_y = {}, what = {} }
        assert.equal(3, world:raycast_many({ 0, 21, 0, 1 }, { 4, 0, 0, 1 }, { 60, 21, 10, -5 },
            { 4, 30, 30, 1 }, results))
        identical({ 1, crate, false, "edge" }, results.what)
        assert.same({ { 48, 21, 10, -1 }, { 4, 20, 30, 1 }, { -1, 0, 0, 1 }, { 0, -1, 0, 0 } },
            { results.x, results.y, results.normal_x, results.normal_y })
        fails("y1[1] must be a number", world.raycast_many, world, { 0 }, { 0 }, { 0 }, {}, {})
    end)

    it("casts a box", function()
        assert.same({ 40, 0, -1, 0, 1, 3, 0 }, { world:boxcast(0, 0, 8, 8, 100, 0) })
        assert.same({ 9, 2 }, { world:boxcast(0, 0, 8, 8, 9, 2) })
    end)
end)

describe("a query", function()
    local world = helpers.world { "#~" }
    local hero = world:add { x = 10, y = 10, width = 2, height = 1, type = "Player", mask = { ".#" } }
    local coin = world:add { x = 20, y = 10, type = "Coin", layer = "pickup" }

    it("finds bodies in each kind of area", function()
        identical({ hero }, world:query_point(10, 10))
        identical({ hero, coin }, world:query_box(11, 10, 10, 1))
        identical({ coin }, world:query_circle(20, 14, 4.5))
        identical({ coin }, world:query_segment(20, 0, 20, 30))
        identical({ hero, coin }, world:query_segment(0, 12, 30, 12, 3))
    end)

    it("filters them", function()
        local function find(options) return world:query_box(0, 0, 99, 99, options) end
        identical({ hero }, find { types = "Actor" })
        identical({ coin }, find { layers = { "pickup" } })
        identical({ hero }, find { layers = { false } })
        identical({ coin }, find { ignore = hero })
        identical({}, find { layers = "no such layer" })
        identical({}, find { types = {} })
        identical({}, world:query_point(10, 10, { use_masks = true }))
    end)

    it("finds tiles", function()
        assert.equal(4, world:query_tiles_point(16, 0)[1].tile)
        assert.equal(2, #world:query_tiles_box(15, 0, 2, 2))
        assert.equal(1, #world:query_tiles_circle(16, 8, 9, { layers = "solid" }))
        assert.equal(1, world:query_tiles_segment(20, -9, 20, 40)[1].column)
    end)

    it("finds the nearest", function()
        identical({ coin, 5 }, { world:nearest(23, 14) })
        assert.equal(hero, (world:nearest(23, 14, nil, { types = { "Player" } })))
        assert.is_nil(world:nearest(23, 14, 5))
    end)

    it("has no limit on what it finds", function()
        for i = 1, 3000 do
            world:add { x = 1000 + i }
        end
        local found = world:query_box(1000, 0, 4000, 1)
        assert.same({ 3000, 4000 }, { #found, found[3000].x })
    end)
end)
