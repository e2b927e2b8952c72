-- The part of the `cobble` module that is quicker in Lua, or must be there: metatables, and
-- calling hooks. It is built into the module, and completes the table of parts from module.c.

---@type table<string, any>
local parts = ...
local world, body, inner = parts.world, parts.body, parts.inner
local rawset, type = rawset, type

parts.module.version = parts.version

local begin_step, next_hook = inner.begin_step, inner.next_hook

--- No protected call is in the way, so a hook may yield, and its error keeps its traceback.
---@param self cobble.World
local function step(self)
    local state = begin_step(self, step)
    while true do
        local hook, sensor, other, distance, border, overlap = next_hook(self, state)
        if overlap then
            hook({
                other_inst = other,
                distance_to_other = distance,
                distance_to_border = border,
                overlap_distance = overlap,
            }, sensor)
        elseif distance then
            hook({ other_inst = other, distance_to_other = distance, distance_to_border = border },
                sensor)
        elseif hook then
            hook(other, sensor)
        else
            return
        end
    end
end
world.step = step

local set_field = inner.set_body_field
parts.body_meta.__index = parts.get_member

---@param self cobble.Body
---@param key any
---@param value any
function parts.body_meta.__newindex(self, key, value)
    local member = body[key]
    if member and type(member) == "number" then
        set_field(self, member, value)
    else
        rawset(self, key, value)
    end
end

for _, kind in ipairs { "world", "sensor" } do
    local meta, methods = parts[kind .. "_meta"], parts[kind]
    local get = meta.__index
    function meta.__index(self, key)
        return methods[key] or (get(self, key))
    end
end
parts.snapshot_meta.__index = parts.snapshot

for _, kind in ipairs { "world", "body", "sensor", "snapshot" } do
    local meta = parts[kind .. "_meta"]
    meta.__name = "cobble." .. kind
    meta.__metatable = meta.__name
end
