-- Plays examples/bullets for some frames in real LÖVE, holding a key, and checks the screen.
-- Usage: love tests/lua/love EXAMPLE_FOLDER
local folder = arg[2]
package.path = folder .. "/?.lua;" .. package.path

function love.errorhandler(message)
    print(debug.traceback(message))
    os.exit(1)
end

local Game, game = require "game", nil
local new = Game.new
function Game.new()
    game = new()
    return game
end
function love.keyboard.isDown(key) -- luacheck: ignore 122
    return key == "left"
end
dofile(folder .. "/main.lua")

local function count_lit(image)
    local lit = 0
    for y = 30, image:getHeight() - 1, 3 do
        for x = 0, image:getWidth() - 1, 3 do
            lit = lit + (image:getPixel(x, y) > 0.3 and 1 or 0)
        end
    end
    return lit
end

function love.run()
    love.load()
    for _ = 1, 240 do
        love.update(1 / 60)
    end
    local screen = love.graphics.newCanvas(Game.WIDTH, Game.HEIGHT)
    screen:renderTo(love.draw)
    assert(#game.world:bodies() == Game.BULLETS + 1)
    assert(game.player.x == 5, "the player should have stopped at the left wall")
    assert(game.grazes > 0 and game.hits > 0)
    assert(count_lit(screen:newImageData()) > 3000, "the bullets were not drawn")

    -- A level inside the game's archive.
    local world = require("cobble").load("level.tmj", { read = love.filesystem.read, solid = "Ground" })
    assert(world:get_tile(1, 0) ~= 0)
    return function() return 0 end
end
