---@meta tilecollider

---@alias tilecollider.Side "left"|"right"|"top"|"bottom"
---@alias tilecollider.GetTile fun(x: integer, y: integer): any
---@alias tilecollider.Collides fun(side: tilecollider.Side, tile: any, x: integer, y: integer): any

---@class tilecollider.Heightmap
---@field vertical number[]? One a pixel column, for the top and the bottom.
---@field horizontal number[]? One a pixel row, for the left and the right.

--- Every field may be changed between calls.
---@class tilecollider.Handler
---@field getTile tilecollider.GetTile Gives the tile in a cell, or nil or false.
---@field tileWidth number
---@field tileHeight number
---@field isResolvable tilecollider.Collides Gives true if the tile blocks that side of the box.
---@field heightmaps table<any, tilecollider.Heightmap> By tile.
---@field startzero boolean Whether the cell at the origin is (0, 0), and not (1, 1).
local Handler = {}

--- Pushes the box right, out of the tiles.
---@param x number
---@param y number
---@param w number
---@param h number
---@return number x
function Handler:leftResolve(x, y, w, h) end

--- Pushes the box left, out of the tiles.
---@param x number
---@param y number
---@param w number
---@param h number
---@return number x
function Handler:rightResolve(x, y, w, h) end

--- Pushes the box down, out of the tiles.
---@param x number
---@param y number
---@param w number
---@param h number
---@return number y
function Handler:topResolve(x, y, w, h) end

--- Pushes the box up, out of the tiles.
---@param x number
---@param y number
---@param w number
---@param h number
---@return number y
function Handler:bottomResolve(x, y, w, h) end

--- Calling the module is the same as calling `new`.
---@class tilecollider
---@overload fun(getTile: tilecollider.GetTile, tileWidth: number, tileHeight: number, isResolvable: tilecollider.Collides, heightmaps: table?, startzero: boolean?): tilecollider.Handler
local tilecollider = {}

---@param getTile tilecollider.GetTile
---@param tileWidth number
---@param tileHeight number
---@param isResolvable tilecollider.Collides
---@param heightmaps table<any, tilecollider.Heightmap>?
---@param startzero boolean? Default true.
---@return tilecollider.Handler
function tilecollider.new(getTile, tileWidth, tileHeight, isResolvable, heightmaps, startzero) end

return tilecollider
