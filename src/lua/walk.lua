-- One method of tilecollider, with its callbacks made from Lua: there they can yield, and LuaJIT
-- can inline them. The resolver in C says where each tile puts the box, and raises the errors.

---@type integer, string
local side, name = ...
---@type function, function, function, function, userdata
local resolve_in_c, checked_cells, checked_peak, checked_stop, native = select(3, ...)

local WHOLE = math.huge
local vertical = name == "top" or name == "bottom"
local forward = name == "right" or name == "bottom"
local kind = vertical and "vertical" or "horizontal"

local jit = package.loaded.jit
local ffi = jit and jit.status() and (package.loaded.ffi or package.preload.ffi) and require "ffi"
local parts = ffi and ffi.cast([[struct {
    void (*span)(double, int32_t, double, double, int32_t *);
    double (*stop)(int, double, int32_t, double, double);
    int32_t max_cells, max_reach, max_tile_side;
} *]], native)
local find_span, span = ffi and parts.span, ffi and ffi.new "int32_t[3]"
local limit = ffi and math.sqrt(parts.max_cells) - 2
local reach = ffi and math.min(parts.max_reach - limit, parts.max_tile_side)
local type, abs, ceil, floor, max = type, math.abs, math.ceil, math.floor, math.max
local tobit = ffi and require("bit").tobit -- keeps the cells in integer registers

-- These two are for LuaJIT. They take the ordinary case, and hand any other to C.

local function quick_cells(handler, x, y, w, h)
    if type(handler) == "table" and type(x) == "number" and type(y) == "number"
        and type(w) == "number" and type(h) == "number" then
        local tw, th = handler.tileWidth, handler.tileHeight
        if type(tw) == "number" and type(th) == "number" and tw >= 1 and th >= 1 and w > 0 and h > 0
            and w + h < limit and abs(x) + abs(y) + tw + th < reach then
            return tw, th, tobit(floor(x / tw)), tobit(floor(y / th)),
                tobit(ceil((x + w) / tw) - 1), tobit(ceil((y + h) / th) - 1)
        end
    end
    return checked_cells(handler, x, y, w, h)
end

local function quick_peak(heights, tile_side, cell, box_start, box_size)
    find_span(tile_side + 0, cell, box_start + 0, box_size + 0, span)
    local peak, sum = -WHOLE, tonumber(heights[span[2]]) or WHOLE
    for i = span[0] + 1, span[1] + 1 do
        local height = tonumber(heights[i]) or WHOLE
        peak, sum = max(peak, height), sum + height
    end
    return abs(sum) < WHOLE and peak or checked_peak(heights, tile_side, cell, box_start, box_size)
end

-- cells_of(handler, x, y, w, h) gives the tile's sides, then the first and the last cell.
local cells_of = ffi and quick_cells or checked_cells
-- peak_of(heights, tile_side, cell, box_start, box_size) gives the greatest height under the box.
local peak_of = ffi and quick_peak or checked_peak
-- stop_of(side, tile_side, line, box_size, height) gives the position that a tile allows.
local stop_of = ffi and parts.stop or checked_stop

---@param stop number
---@param position number
---@return boolean
local function pushes_past(stop, position)
    if forward then
        return stop < position
    end
    return stop > position
end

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
    local get_tile, origin, position = self.getTile, self.startzero and 0 or 1, nil
    for line = first_line, last_line, forward and 1 or -1 do
        for cell = first_cell, last_cell do
            local column, row = line + origin, cell + origin
            if vertical then
                column, row = row, column
            end
            local tile = get_tile(column, row)
            if tile then
                local heights = self.heightmaps[tile]
                heights = heights and heights[kind]
                local height = heights and peak_of(heights, th, cell, y, h) or WHOLE
                local stop = stop_of(side, tw + 0, line, w + 0, height)
                if (not heights or pushes_past(stop, x + 0))
                    and self.isResolvable(name, tile, column, row)
                    and pushes_past(stop, position or x + 0) then
                    position = stop
                end
            end
        end
        if position then
            return position
        end
    end
    return x
end

-- Lua 5.1 cannot yield through a C function at all, so there the choice is made here.
local method = ffi and walk or resolve_in_c
if not ffi and _VERSION == "Lua 5.1" then
    local running = coroutine.running
    function method(self, x, y, w, h)
        local thread, is_main = running()
        return (thread and not is_main and walk or resolve_in_c)(self, x, y, w, h)
    end
end
return method, walk
