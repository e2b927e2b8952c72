---@meta cobble

---@alias cobble.Side "left"|"right"|"top"|"bottom"
---@alias cobble.InstructionSet "plain C"|"AVX2"|"AVX-512"|"NEON"
--- One name, or a list of them.
---@alias cobble.Names string|string[]
--- `{ 1, 2 }`, or `{ x = 1, y = 2 }`. It always reads back as the first.
---@alias cobble.Pair number[]|{ x: number, y: number }
--- One string a row, in which `#` is filled.
---@alias cobble.Mask string[]
---@alias cobble.Box { x: integer, y: integer, width: integer, height: integer }

---@class cobble
---@field version string
local cobble = {}

---@class cobble.WorldSettings
---@field columns integer? Default 0, for a world with no map.
---@field rows integer?
---@field tile_width integer? 1 to 1,024. A world with a map needs both sides.
---@field tile_height integer?
---@field origin cobble.Pair? The pixel at which cell (0, 0) starts.
---@field walled boolean? Outside the map is solid, not empty.
---@field instruction_set cobble.InstructionSet? Default: the fastest. All give the same results.

--- Its fields can be read but not assigned.
---@class cobble.World
---@field columns integer
---@field rows integer
---@field tile_width integer
---@field tile_height integer
---@field origin integer[]
---@field walled boolean
---@field instruction_set cobble.InstructionSet
local World = {}

---@param settings cobble.WorldSettings?
---@return cobble.World
function cobble.world(settings) end

--- Those that this processor runs.
---@return cobble.InstructionSet[]
function cobble.instruction_sets() end

--- The bytes that all worlds and snapshots take, which `collectgarbage "count"` leaves out.
---@return integer
function cobble.memory() end

--- Fixes the order of layers. Naming one for a tile, a body or a sensor also defines it.
---@param name string
function World:define_layer(name) end

---@return string[]
function World:layers() end

---@param name string
---@param parent string?
function World:define_type(name, parent) end

---@return string[]
function World:types() end

--- Whether the type is the ancestor or descends from it.
---@param type string?
---@param ancestor string
---@return boolean
function World:type_is(type, ancestor) end

---@class cobble.TileSettings
---@field layer string? Default "solid".
---@field one_way cobble.Side? The only face that blocks.
---@field heights integer[]? One a column for a top or bottom side, else one a row.
---@field side cobble.Side? The edge that heights grow from. Default "bottom".
---@field mask cobble.Mask?

--- With no heights and no mask, the tile fills its cell.
---@param id integer 1 to 65,535.
---@param settings cobble.TileSettings?
function World:define_tile(id, settings) end

---@param id integer
---@return { layer: string, one_way: cobble.Side?, whole: boolean }? tile Nil if it is not defined.
function World:describe_tile(id) end

---@param id integer
---@return cobble.Mask
function World:get_tile_mask(id) end

--- Replaces all that the cell holds.
---@param column integer From 0.
---@param row integer
---@param id integer 0 empties the cell.
function World:set_tile(column, row, id) end

--- Adds to what the cell holds, such as water over a slope.
---@param column integer
---@param row integer
---@param id integer
function World:add_tile(column, row, id) end

---@param column integer
---@param row integer
---@return integer id The lowest, or 0.
---@return integer ... The others.
function World:get_tile(column, row) end

---@class cobble.Collider
---@field width integer?
---@field height integer?
---@field offset cobble.Pair? From the position to the collider's top-left corner.

---@class cobble.BodySettings: cobble.Collider
---@field x number? Rounded down.
---@field y number?
---@field mask cobble.Mask? The collider's size. For sensing and queries; the box blocks.
---@field type string?
---@field layer string? Default: none, so that it blocks nothing.
---@field blocked_by cobble.Names? Default "solid".
---@field one_way cobble.Side? The only face of it that blocks others.
---@field climb integer? The highest ledge or slope step that an X move takes.
---@field snap integer? How far down an X move follows the floor.
---@field nudge integer? How far a move slips sideways to pass a corner.
---@field top_down boolean? Nudges on both axes; climb and snap do not apply.

--- Every setting can be read and assigned. Any other field is the game's own.
---@class cobble.Body: cobble.BodySettings
---@field x integer Assigning places the body directly.
---@field y integer
---@field width integer
---@field height integer
---@field offset integer[]
---@field alive boolean
---@field has_mask boolean
---@field [any] any
local Body = {}

--- Places a body where asked, even inside a wall.
---@param settings cobble.BodySettings?
---@return cobble.Body
function World:add(settings) end

---@return cobble.Body[] bodies Oldest first.
function World:bodies() end

--- Also removes its sensors. It may be called twice.
function Body:remove() end

---@return integer x
---@return integer y
function Body:get_position() end

--- Rounded down, with no collision and no riders, and remainders cleared.
---@param x number
---@param y number
function Body:set_position(x, y) end

--- Changes nothing if the new collider would newly cover a blocker.
---@param collider cobble.Collider What it leaves out stays as it is.
---@return boolean fits
function Body:set_collider(collider) end

--- Places the body at the nearest position where it overlaps no two-way blocker.
---@param max_distance integer? 0 to 1,024. Default 32.
---@return boolean is_free
function Body:unstick(max_distance) end

--- The fraction of a pixel that it has yet to move.
---@return number x
---@return number y
function Body:get_remainder() end

---@param x number Above -1 and below 1.
---@param y number
function Body:set_remainder(x, y) end

--- How far its last move, push or ride took it.
---@return integer dx
---@return integer dy
function Body:get_motion() end

--- A tile or a body that was met.
---@class cobble.Hit
---@field kind "tile"|"body"|"edge"
---@field x integer A pixel of it that was met; 0 for a filter or a query.
---@field y integer
---@field normal_x integer Against the step that met it.
---@field normal_y integer
---@field layer string?
---@field one_way cobble.Side?
---@field column integer?
---@field row integer?
---@field tile integer?
---@field body cobble.Body?

---@class cobble.MoveOptions
---@field filter (fun(blocker: cobble.Hit): any)? True blocks. It may read the world, but not change it.
---@field passed cobble.Names? Lists what the move passes through on these layers.

---@class cobble.MoveReport
---@field hit_x cobble.Hit?
---@field hit_y cobble.Hit?
---@field passed cobble.Hit[] Earliest first.

--- All of X, then all of Y. Fractions go to the remainders. With no options it makes no garbage.
---@param dx number
---@param dy number
---@param options cobble.MoveOptions?
---@return integer x
---@return integer y
---@return boolean hit_x
---@return boolean hit_y
---@return cobble.MoveReport report Only with options.
function Body:move(dx, dy, options) end

--- Follows the straight path, and stops at the first refusal.
---@param dx number
---@param dy number
---@param options cobble.MoveOptions?
---@return integer x
---@return integer y
---@return boolean hit_x
---@return boolean hit_y
---@return cobble.MoveReport report Only with options.
function Body:move_straight(dx, dy, options) end

--- Moves the whole way, pushing and carrying other bodies.
---@param dx number
---@param dy number
---@return cobble.Body[]? crushed
function Body:push(dx, dy) end

--- Pushes and carries, but obeys its own blockers and stops where the chain is stuck.
---@param dx number
---@param dy number
---@return integer x
---@return integer y
---@return boolean hit_x
---@return boolean hit_y
function Body:shove(dx, dy) end

--- Would the collider overlap a blocker at that offset?
---@param dx number
---@param dy number
---@param layers cobble.Names? Default: its `blocked_by`.
---@return boolean
function Body:collide(dx, dy, layers) end

---@return boolean
function Body:on_floor() end

--- If only one-way blockers hold it up, goes down one pixel.
---@return boolean dropped
function Body:drop() end

---@class cobble.Contact: cobble.Hit
---@field slope number dy/dx above or below, dx/dy at a side.
---@field motion_x integer The last motion of the body that was hit.
---@field motion_y integer

--- What would refuse a step toward that side.
---@param side cobble.Side
---@return cobble.Contact?
function Body:contact(side) end

--- Only the lists that are given are filled.
---@class cobble.MoveResults
---@field x integer[]?
---@field y integer[]?
---@field hit_x boolean[]?
---@field hit_y boolean[]?

--- The same as moving each in order, but one bad entry moves none.
---@param bodies cobble.Body[]
---@param dx number[]
---@param dy number[]
---@param results cobble.MoveResults?
function World:move_many(bodies, dx, dy, results) end

---@class cobble.CastOptions
---@field layers cobble.Names? Default "solid".
---@field ignore cobble.Body?

--- A body, a tile's id, or the edge of the world.
---@alias cobble.What cobble.Body|integer|"edge"

--- Gives nil if the ray is clear.
---@param x0 number
---@param y0 number
---@param x1 number
---@param y1 number
---@param options cobble.CastOptions?
---@return integer? x The blocking pixel.
---@return integer y
---@return integer normal_x
---@return integer normal_y
---@return cobble.What what
---@return integer? column Of a tile.
---@return integer? row
function World:raycast(x0, y0, x1, y1, options) end

--- Only the lists that are given are filled. A clear ray gives its own end, and false.
---@class cobble.RayResults
---@field x integer[]?
---@field y integer[]?
---@field normal_x integer[]?
---@field normal_y integer[]?
---@field what (cobble.What|false)[]?

---@param x0 number[]
---@param y0 number[]
---@param x1 number[]
---@param y1 number[]
---@param results cobble.RayResults?
---@param options cobble.CastOptions?
---@return integer hits How many were blocked.
function World:raycast_many(x0, y0, x1, y1, results, options) end

--- Where `move_straight` would take such a box, and what it would hit. Moves nothing.
---@param x number
---@param y number
---@param width integer
---@param height integer
---@param to_x number
---@param to_y number
---@param options cobble.CastOptions?
---@return integer x
---@return integer y
---@return integer? normal_x Only if it hit something.
---@return integer? normal_y
---@return cobble.What? what
---@return integer? column
---@return integer? row
function World:boxcast(x, y, width, height, to_x, to_y, options) end

--- Saves all that the world's future depends on, apart from the game's own fields.
---@param reuse cobble.Snapshot? One to overwrite, which allocates nothing.
---@return cobble.Snapshot
function World:snapshot(reuse) end

--- Bodies and sensors removed since are alive again, and those made since are not.
---@param snapshot cobble.Snapshot
function World:restore(snapshot) end

---@return string hash Sixteen hexadecimal digits, equal for equal states on every platform.
function World:hash() end

---@class cobble.Snapshot
local Snapshot = {}

--- Frees it now, without waiting for the collector.
function Snapshot:destroy() end

---@alias cobble.Ink "tile"|"shaped_tile"|"body"|"sensor"|"detection"

--- Its functions may read the world, but not change it.
---@class cobble.Pen
---@field box fun(x: integer, y: integer, width: integer, height: integer, kind: cobble.Ink, layer: string?, one_way: cobble.Side?, body: cobble.Body?)?
---@field line fun(x0: integer, y0: integer, x1: integer, y1: integer, kind: cobble.Ink, layer: nil, one_way: nil, owner: cobble.Body)?
---@field circle fun(x: integer, y: integer, radius: number, kind: cobble.Ink, layer: nil, one_way: nil, owner: cobble.Body)?

--- Draws the tiles, bodies and sensors that touch the view, or all of them.
---@param pen cobble.Pen
---@param x number?
---@param y number?
---@param width integer?
---@param height integer?
function World:draw(pen, x, y, width, height) end

return cobble
