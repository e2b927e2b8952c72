-- 10,000 bullets with round hitboxes, and grazing. After `make`, from the repository's root:
--
--     LUA_CPATH='build/release/lua/5.1/?.so' love examples/bullets
local Game = require "game"

local graphics, is_down = love.graphics, love.keyboard.isDown
local TICK = 1 / 60
local COLOURS = { { 1, 0.4, 0.55 }, { 1, 0.75, 0.35 }, { 0.4, 0.8, 1 }, { 0.7, 0.55, 1 } }

local game, lag, tick_time = Game.new(), 0, 0
local sprites

function love.load()
    local dot = graphics.newCanvas(16, 16)
    dot:renderTo(function() graphics.circle("fill", 8, 8, 8) end)
    sprites = graphics.newSpriteBatch(dot, Game.BULLETS, "stream")
    graphics.setBackgroundColor(0.05, 0.05, 0.1)
end

---@param less string
---@param more string
---@return number
local function steer(less, more)
    local speed = is_down "lshift" and 1 or 2.5
    return (is_down(more) and speed or 0) - (is_down(less) and speed or 0)
end

---@param elapsed number
function love.update(elapsed)
    lag = math.min(lag + elapsed, 4 * TICK)
    while lag >= TICK do
        local start = love.timer.getTime()
        game:tick(steer("left", "right"), steer("up", "down"))
        tick_time = tick_time + (love.timer.getTime() - start - tick_time) / 20
        lag = lag - TICK
    end
end

---@param key string
function love.keypressed(key)
    if key == "escape" then
        love.event.quit()
    end
end

function love.draw()
    sprites:clear()
    for _, bullet in ipairs(game.bullets) do
        local colour, scale = COLOURS[bullet.wave % #COLOURS + 1], bullet.radius / 8
        sprites:setColor(colour[1], colour[2], colour[3], 0.85)
        sprites:add(bullet.x, bullet.y, 0, scale, scale, 8, 8)
    end
    graphics.setColor(1, 1, 1)
    graphics.draw(sprites)

    graphics.setColor(0.45, 0.5, 0.6)
    for _, tile in ipairs(game.world:query_tiles_box(0, 0, Game.WIDTH, Game.HEIGHT)) do
        local side = game.world.tile_width
        graphics.rectangle("fill", tile.column * side, tile.row * side, side, side)
    end

    local x, y = game.player:get_position()
    graphics.setColor(0.5, 1, 0.6, game.shield % 10 < 5 and 1 or 0.5)
    graphics.circle("line", x, y, Game.GRAZE)
    graphics.polygon("fill", x, y - 10, x + 7, y + 7, x - 7, y + 7)
    graphics.setColor(0, 0, 0)
    graphics.circle("fill", x, y, Game.CORE)

    graphics.rectangle("fill", 0, 0, Game.WIDTH, 24)
    graphics.setColor(1, 1, 1)
    graphics.print(("Grazes %d    Hits %d    Collision %.2f ms    Arrows move, Shift slows")
        :format(game.grazes, game.hits, tick_time * 1000), 8, 5)
end
