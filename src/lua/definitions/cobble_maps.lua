---@meta _

---@class cobble
local cobble = {}

---@class cobble.World
local World = {}

--- Nested values are flattened, to names such as "stats.hp".
---@alias cobble.Properties table<string, string|number|boolean>

--- Something placed in the editor, for the game to spawn.
---@class cobble.Object
---@field id string
---@field name string
---@field type string
---@field layer string The name of the map's layer that holds it.
---@field shape "rectangle"|"point"|"tile"|"ellipse"|"capsule"|"polygon"|"polyline"|"text"
---@field x number The upright box around it, in the world's pixels.
---@field y number
---@field width number
---@field height number
---@field rotation number Degrees clockwise. The box and the points include it.
---@field flipped_x boolean Of a tile object.
---@field flipped_y boolean
---@field points number[][] A polygon's or polyline's, or the corners of a rotated shape.
---@field properties cobble.Properties

---@class cobble.Level
---@field bounds cobble.Box The map's pixels.
---@field properties cobble.Properties
---@field objects cobble.Object[] In file order.
---@field tiles { type: string, properties: cobble.Properties }[] By the tile id of a hit.

---@class cobble.LoadOptions
---@field solid cobble.Names? Layers of the map in which everything blocks. Turns the conventions off.
---@field rules cobble.Names? Each is "SELECTOR=TARGET", such as "layer:Pool=water".
---@field level string? An LDtk level's name, "World/Level" or iid. Default: the first.
---@field neighbours boolean? Also the levels that touch it.
---@field all_levels boolean? Also every other level of its world and depth.
---@field walled boolean?
---@field instruction_set cobble.InstructionSet?
---@field read (fun(path: string): string?, any)? Gives a file's bytes, or nil and the cause.

--- Loads a Tiled map, an LDtk project or a baked level. Raises an error if it cannot.
---@param path string
---@param options cobble.LoadOptions?
---@return cobble.World
---@return cobble.Level
function cobble.load(path, options) end

---@class cobble.MapLayer
---@field name string
---@field level string? The LDtk level that it is in.
---@field kind "tiles"|"intgrid"|"objects"
---@field count integer Of cells that are not empty, or of objects.
---@field bounds cobble.Box Of those cells, in columns and rows.

--- Part of one layer that goes into the world, or is left out on purpose.
---@class cobble.MapChoice
---@field source string The map's layer.
---@field count integer
---@field layer string? The Cobble layer, or nil if they are left out.
---@field one_way cobble.Side?
---@field reason string

---@class cobble.Map
---@field format "Tiled"|"LDtk"|"baked"
---@field tile_width integer
---@field tile_height integer
---@field bounds cobble.Box
---@field layers cobble.MapLayer[]
---@field objects cobble.Object[]
---@field choices cobble.MapChoice[]
---@field levels string[] Every level of an LDtk project.
---@field idle_rules string[] Those that matched nothing, and so may be misspelt.
---@field problem string? Why the collision needs options, and which to give.

--- What a map holds and what would block, without making a world.
---@param path string
---@param options cobble.LoadOptions?
---@return cobble.Map
function cobble.read_map(path, options) end

--- The world's layers and tiles as they are now, as bytes that load without the importer.
---@param level table? Any parts of a `cobble.Level`, to save with them.
---@return string
function World:bake(level) end
