-- On LuaJIT, puts the functions of native.c in front of the ordinary calls. Whatever is not the
-- plain case, and whatever fails, goes on to the ordinary call.

---@type table<string, any>
local parts = ...
local jit = package.loaded.jit
if not (jit and jit.status() and (package.loaded.ffi or package.preload.ffi)) then
    return
end

local ffi = require "ffi"
local Move = ffi.typeof "struct { int32_t x, y; bool hit_x, hit_y; }"
local Moves = ffi.typeof("$[?]", Move)
local Handles = ffi.typeof "uint64_t[?]"
local Amounts = ffi.typeof "double[?]"
local native = ffi.cast([[struct {
    bool (*move)(void *, double, double, void *);
    bool (*get_position)(void *, void *);
    bool (*set_position)(void *, double, double);
    bool (*on_floor)(void *, bool *);
    bool (*collide)(void *, double, double, bool *);
    bool (*get_handle)(void *, void *, void *, size_t);
    bool (*move_many)(void *, void *, void *, size_t, void *);
    bool (*raycast)(void *, double, double, double, double, int32_t *);
} *]], parts.native) --[[@as table<string, function>]]

local world, body, records = parts.world, parts.body, parts.bodies
local type, rawget = type, rawget
local result, answer = Move() --[[@as table]], ffi.new "bool[1]"

local move, checked_move = native.move, body.move
function body.move(self, dx, dy, options)
    local record = records[self]
    if record and options == nil and type(dx) == "number" and type(dy) == "number"
        and move(record, dx, dy, result) then
        return result.x, result.y, result.hit_x, result.hit_y
    end
    return checked_move(self, dx, dy, options)
end

local get_position, checked_get_position = native.get_position, body.get_position
function body.get_position(self)
    local record = records[self]
    if record and get_position(record, result) then
        return result.x, result.y
    end
    return checked_get_position(self)
end

local set_position, checked_set_position = native.set_position, body.set_position
function body.set_position(self, x, y)
    local record = records[self]
    if not (record and type(x) == "number" and type(y) == "number"
            and set_position(record, x, y)) then
        checked_set_position(self, x, y)
    end
end

local on_floor, checked_on_floor = native.on_floor, body.on_floor
function body.on_floor(self)
    local record = records[self]
    if record and on_floor(record, answer) then
        return answer[0]
    end
    return checked_on_floor(self)
end

local collide, checked_collide = native.collide, body.collide
function body.collide(self, dx, dy, layers)
    local record = records[self]
    if record and layers == nil and type(dx) == "number" and type(dy) == "number"
        and collide(record, dx, dy, answer) then
        return answer[0]
    end
    return checked_collide(self, dx, dy, layers)
end

local index, position = parts.body_meta.__index, body.get_position
function parts.body_meta.__index(self, key)
    if key == "x" or key == "y" then
        local x, y = position(self)
        return key == "x" and x or y
    end
    local member = body[key]
    if type(member) == "number" then
        return index(self, key)
    end
    return member
end

local move_many, checked_move_many = native.move_many, world.move_many
local get_handle = native.get_handle
local capacity = 0
local handles, amounts, moves
local none = {}

---@return boolean gathered false if any item is wrong
local function gather(self, bodies, dx, dy, count)
    for i = 0, count - 1 do
        local record, x, y = records[rawget(bodies, i + 1)], rawget(dx, i + 1), rawget(dy, i + 1)
        if not (record and type(x) == "number" and type(y) == "number"
                and get_handle(self, record, handles, i)) then
            return false
        end
        amounts[2 * i], amounts[2 * i + 1] = x, y
    end
    return true
end

function world.move_many(self, bodies, dx, dy, results)
    checked_move_many(self, none, dx, dy, results) -- checks all but the items
    local count = type(bodies) == "table" and #bodies or 0
    if count > capacity then
        local size = count + math.floor(count / 2)
        handles, amounts, moves, capacity = Handles(size), Amounts(2 * size), Moves(size), size
    end
    if not (count > 0 and gather(self, bodies, dx, dy, count)
            and move_many(self, handles, amounts, count, moves)) then
        return checked_move_many(self, bodies, dx, dy, results)
    end
    results = results or none
    local x, y, hit_x, hit_y = results.x, results.y, results.hit_x, results.hit_y
    for i = 1, x and count or 0 do
        x[i] = moves[i - 1].x
    end
    for i = 1, y and count or 0 do
        y[i] = moves[i - 1].y
    end
    for i = 1, hit_x and count or 0 do
        hit_x[i] = moves[i - 1].hit_x
    end
    for i = 1, hit_y and count or 0 do
        hit_y[i] = moves[i - 1].hit_y
    end
end

local raycast, checked_raycast, hit = native.raycast, world.raycast, ffi.new "int32_t[7]"
local is_world = setmetatable({}, { __mode = "k" })

function world.raycast(self, x0, y0, x1, y1, options)
    if not is_world[self] then
        checked_raycast(self, 0, 0, 0, 0)
        is_world[self] = true
    end
    if not (options == nil and type(x0) == "number" and type(y0) == "number"
            and type(x1) == "number" and type(y1) == "number"
            and raycast(self, x0, y0, x1, y1, hit)) then
        return checked_raycast(self, x0, y0, x1, y1, options)
    elseif hit[4] == 0 then
        return nil
    end
    return hit[0], hit[1], hit[2], hit[3], hit[4], hit[5], hit[6]
end
