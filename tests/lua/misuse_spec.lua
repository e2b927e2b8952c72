local cobble = require "cobble"
local helpers = require "helpers"

--- The words of a text, as a list.
local function words(text)
    local list = {}
    for word in text:gmatch "%S+" do
        list[#list + 1] = word
    end
    return list
end

local METHODS = {
    words [[add add add add_tile bake bodies boxcast define_layer define_tile define_type describe_tile
        draw get_tile get_tile_mask hash layers move_many nearest query_box query_circle query_point
        query_segment query_tiles_box query_tiles_circle query_tiles_point raycast raycast_many restore
        restore set_tile snapshot step step type_is types]],
    words [[collide collision_radar contact drop get_motion get_position get_remainder move
        move_straight on_floor push radar remove sensor set_collider set_position set_remainder shove
        unstick]],
    words "held remove",
    words "destroy",
}
local KINDS = { ["cobble.body"] = 2, ["cobble.sensor"] = 3, ["cobble.snapshot"] = 4 }
local KEYS = words [[x y width height offset mask type layer blocked_by one_way climb nudge top_down
    radius interval phase target_instances target_types on_enter on_step on_leave name line_of_sight
    direction swept detail_mode filter passed layers types ignore heights side box circle hit_x what
    objects properties points alive owner]]

describe("any calls in any order", function()
    it("succeed or raise an error, and a refused call changes nothing", function()
        local random = helpers.random(tonumber(os.getenv "SEED") or 1)
        local function pick(list) return list[random(1, #list)] end
        local objects, act, depth, callbacks, successes = nil, nil, 0, 0, 0
        local function callback()
            callbacks = callbacks + 1
            return depth < 3 and act()
        end
        local odd = {
            0.5, -1e300, 0 / 0, math.huge, 2 ^ 31, true, false, "", "solid", "Actor", "top", "#", callback,
            callback, io.stdout, { "#" }, { 1, 1 }, { "Actor" },
        }
        local function value(nested)
            local kind = random(1, 10)
            if kind <= 4 then
                return random(-1, 20)
            elseif kind <= 6 then
                return pick(odd)
            elseif kind == 7 or nested == 2 then
                return pick(pick(objects))
            elseif kind == 8 then
                return nil
            end
            local made = {}
            for i = 1, random(0, 2) do
                made[kind == 9 and pick(KEYS) or i] = value((nested or 0) + 1)
            end
            return made
        end
        local function call()
            local kind = pick { 1, 1, 1, 2, 2, 2, 3, 4 }
            local self, key = pick(objects[kind]), pick(KEYS)
            if random(1, 4) == 1 then
                return pcall(function() self[key] = random(1, 4) > 1 and value() or self[key] end)
            end
            local arguments, count = {}, random(0, 7)
            for i = 1, count do
                arguments[i] = value()
            end
            return pcall(self[pick(METHODS[kind])], random(1, 30) > 1 and self or value(),
                helpers.unpack(arguments, 1, count))
        end
        function act()
            local before, hash = callbacks, objects[1][1]:hash()
            depth = depth + 1
            local ok, result = call()
            depth = depth - 1
            assert(ok or hash == objects[1][1]:hash() or callbacks > before, result)
            successes = successes + (ok and 1 or 0)
            local kind = ok and KINDS[getmetatable(result)]
            if kind then
                table.insert(objects[kind], result)
            end
        end

        local running = true
        finally(function() running = false end)
        for _ = 1, tonumber(os.getenv "ROUNDS") or 60 do
            local world, other = helpers.world { "#/", "~-" }, cobble.world()
            objects = { { world, world, other }, { other:add {} }, {}, { world:snapshot() } }
            for i = 1, 4 do
                objects[2][i + 1] = world:add {
                    x = i * 3, width = 2, height = 2, type = "Actor", layer = "solid",
                }
                objects[3][i] = objects[2][i + 1]:radar {
                    interval = 1, target_types = "Actor", on_step = callback, on_leave = callback,
                }
            end
            depth = 0
            for i = 1, 300 do
                if i % 4 == 0 then
                    helpers.finalizer(function() return running and pcall(callback) end)
                end
                act()
            end
            depth = math.huge -- Finalizers now leave the worlds alone, until the next are ready.
            for _, body in ipairs(world:bodies()) do
                assert.is_true(body.alive)
            end
        end
        assert.is_true(successes > 3000 and callbacks > 300)
    end)
end)
