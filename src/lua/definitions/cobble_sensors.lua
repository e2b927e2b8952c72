---@meta _

---@class cobble.World
local World = {}

---@class cobble.Body
local Body = {}

--- What a hook is given. It is never reused, so it may be kept.
---@class cobble.Detection
---@field other_inst cobble.Body
---@field distance_to_other number On a leave, from the last check that saw it.
---@field distance_to_border number The radius, less that distance.
---@field overlap_distance number Only for kind "sensor": both radii, less that distance.

--- A detection or, without `detail_mode`, just the other body. It passes for either.
---@class cobble.Detected: cobble.Detection, cobble.Body

---@alias cobble.Hook fun(detection: cobble.Detected, sensor: cobble.Sensor)

---@class cobble.SensorSettings
---@field radius number? Default 30. "Closer" is strict.
---@field offset cobble.Pair? From the owner's position to the centre.
---@field target_instances cobble.Body[]?
---@field target_types cobble.Names? Each includes its descendants.
---@field on_enter cobble.Hook?
---@field on_step cobble.Hook?
---@field on_leave cobble.Hook?
---@field detail_mode boolean? Default true.
---@field is_enabled boolean? Default true. While false it skips checks and keeps its hold.
---@field interval integer? Default 5: it checks on every fifth step.
---@field phase integer? Shifts the steps on which it checks.
---@field exclude_myself boolean? Default true. Only a collision radar heeds false.
---@field precise_collision_masks boolean? A collision radar uses a target's mask, not its box.
---@field order_instances boolean? Enters, steps and the held list come nearest first.
---@field line_of_sight (boolean|cobble.Names)? The layers that hide a target. True means "solid".
---@field direction cobble.Pair? The axis of the view cone. Default `{ 0, 0 }`: all round.
---@field field_of_view number? The cone's full angle in degrees. Default 360.
---@field leave_margin number? Added to the radius for a target that is already held.
---@field swept boolean? Also detects what passed through since the last check.
---@field name string? Kind "sensor" detects those of the same name. Default "sensor".

--- Every setting can be read and assigned. Assigning nil brings back its default.
---@class cobble.Sensor: cobble.SensorSettings
---@field radius number
---@field alive boolean
---@field owner cobble.Body
---@field kind "radar"|"sensor"|"collision_radar"
local Sensor = {}

--- Detects a target whose position is closer than the radius.
---@param settings cobble.SensorSettings?
---@return cobble.Sensor
function Body:radar(settings) end

--- Detects a target that owns a sensor of the same name, within both radii.
---@param settings cobble.SensorSettings?
---@return cobble.Sensor
function Body:sensor(settings) end

--- Detects a target with a pixel of its collider closer than the radius.
---@param settings cobble.SensorSettings?
---@return cobble.Sensor
function Body:collision_radar(settings) end

--- What its last check found. Some may have been removed since.
---@return cobble.Body[]
function Sensor:held() end

--- All that it held leaves at the next step. It may be called twice.
function Sensor:remove() end

--- Makes the checks that are due, then calls the hooks. Call it once a frame, after moving things.
function World:step() end
