-- All the collision of one frame of examples/bullets: 10,000 moves, and the step with its hooks.
local harness = require "harness"

if harness.wanted "bullets" then
    local game, frame = dofile("../../examples/bullets/game.lua").new(), 0
    local times = harness.race("bullets", 1, jit and 600 or 100, { {
        name = "cobble",
        run = function()
            frame = frame + 1
            game:tick(2.5 * math.cos(frame / 40), -0.3)
        end,
    } })
    assert(game.grazes > 0)
    -- The game is for LÖVE, which runs LuaJIT.
    harness.figure("bullets frame", times[1] / 1e6, "ms", jit and 1 or -1)
end
