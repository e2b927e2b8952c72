-- One method of tilecollider, with its callbacks made from Lua: there they can yield, and LuaJIT
-- can inline them. The resolver in C takes every case that is not ordinary, and raises the errors.

---@type string, function, function, function, integer, integer, integer
local name, resolve_in_c, checked_cells, checked_peak, max_cells, max_reach, max_tile_side = ...

local vertical = name == "top" or name == "bottom"
local forward = name == "right" or name == "bottom"
local kind = vertical and "vertical" or "horizontal"

local type, tonumber, HUGE = type, tonumber, math.huge
local abs, ceil, floor, max, min = math.abs, math.ceil, math.floor, math.max, math.min
local farther = forward and min or max

local jit, bit = package.loaded.jit, package.loaded.bit
local compiled = jit and bit and jit.status()
local tobit = compiled and bit.tobit -- keeps numbers in integer registers
local limit = math.sqrt(max_cells) - 2
local reach = min(max_reach - limit, max_tile_side)

-- The quick functions are for LuaJIT. They take the ordinary case, and hand any other to C.

local function quick_cells(handler, x, y, w, h)
    if type(handler) == "table" and type(x) == "number" and type(y) == "number"
        and type(w) == "number" and type(h) == "number" then
        local tw, th = handler.tileWidth, handler.tileHeight
        if type(tw) == "number" and type(th) == "number" and min(tw, th) >= 1 and min(w, h) >= 0
            and w + h < limit and abs(x) + abs(y) + tw + th < reach then
            local column, row = tobit(floor(x / tw)), tobit(floor(y / th))
            return tw, th, column, row, w == 0 and column or tobit(ceil((x + w) / tw) - 1),
                h == 0 and row or tobit(ceil((y + h) / th) - 1)
        end
    end
    return checked_cells(handler, x, y, w, h)
end

-- Adds four heights to a peak, and to a sum that is finite only if they all are. Reading the last
-- height again costs less than a loop, which would end the trace, or a branch, which would fork it.
local function add_four(heights, i, last, peak, sum)
    local a = tonumber(heights[min(tobit(i), last)]) or HUGE
    local b = tonumber(heights[min(tobit(i + 1), last)]) or HUGE
    local c = tonumber(heights[min(tobit(i + 2), last)]) or HUGE
    local d = tonumber(heights[min(tobit(i + 3), last)]) or HUGE
    return max(peak, a, b, c, d), sum + a + b + c + d
end

local function quick_peak(heights, tile_side, cell, box_start, box_size)
    local count, origin = tobit(ceil(tile_side)), cell * tile_side
    local from = tobit(min(max(floor(box_start - origin) + 1, 1), count))
    local to = tobit(min(max(ceil(box_start + box_size - origin), 1), count))
    local first, last = min(from, to), max(from, to)
    local peak, sum = -HUGE, 0
    local most = min(count, box_size + 1) -- Unlike the span, this seldom changes.
    if most <= 8 then
        peak, sum = add_four(heights, first, last, peak, sum)
        peak, sum = add_four(heights, first + 4, last, peak, sum)
        first = first + 8
    elseif most <= 16 then
        peak, sum = add_four(heights, first, last, peak, sum)
        peak, sum = add_four(heights, first + 4, last, peak, sum)
        peak, sum = add_four(heights, first + 8, last, peak, sum)
        peak, sum = add_four(heights, first + 12, last, peak, sum)
        first = first + 16
    end
    for i = first, last do
        local height = tonumber(heights[i]) or HUGE
        peak, sum = max(peak, height), sum + height
    end
    return abs(sum + (tonumber(heights[count]) or HUGE)) < HUGE and peak
        or checked_peak(heights, tile_side, cell, box_start, box_size)
end

-- cells_of(handler, x, y, w, h) gives the tile's sides, then the first and the last cell.
local cells_of = compiled and quick_cells or checked_cells
-- peak_of(heights, tile_side, cell, box_start, box_size) gives the greatest height under the box.
local peak_of = compiled and quick_peak or checked_peak

---@param self tilecollider.Handler
---@param x number
---@param y number
---@param w number
---@param h number
---@return number
local function walk(self, x, y, w, h)
    local tw, th, first_line, first_cell, last_line, last_cell = cells_of(self, x, y, w, h)
    -- From here on, x and w run across the lines, and y and h along them.
    if vertical then
        x, y, w, h, tw, th = y, x, h, w, th, tw
        first_line, first_cell, last_line, last_cell = first_cell, first_line, last_cell, last_line
    end
    if not forward then
        first_line, last_line = last_line, first_line
    end
    -- The loops count as the game does, so that an empty cell costs the callback and no more.
    local get_tile, origin = self.getTile, self.startzero and 0 or 1
    x, first_cell, last_cell = x + 0, first_cell + origin, last_cell + origin
    local position = x
    for line = first_line + origin, last_line + origin, forward and 1 or -1 do
        for cell = first_cell, last_cell do
            local column, row = line, cell
            if vertical then
                column, row = cell, line
            end
            local tile = get_tile(column, row)
            if tile then
                -- The sums of cobble_resolver_stop. As a function, they would grow more traces.
                local heights, index = self.heightmaps[tile], line - origin
                heights = heights and heights[kind]
                local stop
                if not heights then
                    stop = forward and index * tw - w or (index + 1) * tw
                elseif forward then
                    stop = (index + 1) * tw - w - peak_of(heights, th, cell - origin, y, h)
                    stop = stop < x and stop
                else
                    stop = index * tw + peak_of(heights, th, cell - origin, y, h)
                    stop = stop > x and stop
                end
                if stop and self.isResolvable(name, tile, column, row) then
                    position = farther(position, stop)
                end
            end
        end
        if position ~= x then
            break
        end
    end
    return position
end

-- Lua 5.1 cannot yield through a C function at all, so there the choice is made here.
local method = compiled and walk or resolve_in_c
if not compiled and _VERSION == "Lua 5.1" then
    local running = coroutine.running
    function method(self, x, y, w, h)
        local thread, is_main = running()
        return (thread and not is_main and walk or resolve_in_c)(self, x, y, w, h)
    end
end
return method, walk
