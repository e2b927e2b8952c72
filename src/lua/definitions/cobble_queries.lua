---@meta _

---@class cobble.World
local World = {}

---@class cobble.QueryOptions
---@field layers (string|(string|false)[])? Default: all. False stands for bodies on no layer.
---@field types cobble.Names? Bodies of these types or their descendants. Default: any body.
---@field use_masks boolean? Test a body's mask, if it has one, and not its box.
---@field ignore cobble.Body?

--- The bodies that touch the pixel at x, y.
---@param x number
---@param y number
---@param options cobble.QueryOptions?
---@return cobble.Body[] bodies Oldest first.
function World:query_point(x, y, options) end

--- The bodies that touch the box.
---@param x number
---@param y number
---@param width integer
---@param height integer
---@param options cobble.QueryOptions?
---@return cobble.Body[] bodies Oldest first.
function World:query_box(x, y, width, height, options) end

--- The bodies that touch the pixels closer than the radius.
---@param x number
---@param y number
---@param radius number
---@param options cobble.QueryOptions?
---@return cobble.Body[] bodies Oldest first.
function World:query_circle(x, y, radius, options) end

--- The bodies that touch the straight path, or the pixels closer than the radius to it.
---@param x0 number
---@param y0 number
---@param x1 number
---@param y1 number
---@param radius number?
---@param options cobble.QueryOptions?
---@return cobble.Body[] bodies Oldest first.
function World:query_segment(x0, y0, x1, y1, radius, options) end

--- The tiles that touch the pixel at x, y.
---@param x number
---@param y number
---@param options cobble.QueryOptions?
---@return cobble.Hit[] tiles By row, column and id.
function World:query_tiles_point(x, y, options) end

--- The tiles that touch the box.
---@param x number
---@param y number
---@param width integer
---@param height integer
---@param options cobble.QueryOptions?
---@return cobble.Hit[] tiles By row, column and id.
function World:query_tiles_box(x, y, width, height, options) end

--- The tiles that touch the pixels closer than the radius.
---@param x number
---@param y number
---@param radius number
---@param options cobble.QueryOptions?
---@return cobble.Hit[] tiles By row, column and id.
function World:query_tiles_circle(x, y, radius, options) end

--- The tiles that touch the straight path, or the pixels closer than the radius to it.
---@param x0 number
---@param y0 number
---@param x1 number
---@param y1 number
---@param radius number?
---@param options cobble.QueryOptions?
---@return cobble.Hit[] tiles By row, column and id.
function World:query_tiles_segment(x0, y0, x1, y1, radius, options) end

--- The body with the pixel nearest the point, if that is closer than the radius.
---@param x number
---@param y number
---@param radius number? Default: any distance.
---@param options cobble.QueryOptions?
---@return cobble.Body? body
---@return number distance
function World:nearest(x, y, radius, options) end
