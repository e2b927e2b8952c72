-- The rules of the game. Nothing here uses LÖVE, so it also runs in plain Lua.
local cobble = require "cobble"

local TILE, COLUMNS, ROWS = 24, 40, 30
local ARMS, FRAMES_A_WAVE = 9, 26

---@class Game
---@field world cobble.World
---@field player cobble.Body
---@field bullets cobble.Body[]
---@field dx number[]
---@field dy number[]
---@field stopped cobble.MoveResults
---@field grazes integer
local Game = { BULLETS = 10000, WIDTH = TILE * COLUMNS, HEIGHT = TILE * ROWS, CORE = 2, GRAZE = 18 }
Game.__index = Game

--- Sends a bullet out from the middle. Each wave leaves lanes between its arms.
---@param i integer
function Game:fire(i)
    local bullet = self.bullets[i]
    local wave = math.floor(self.frame / FRAMES_A_WAVE)
    local spread = math.random() - 0.5
    local angle = (math.random(ARMS) + wave * 0.382 + spread * 0.3) / ARMS * 2 * math.pi
    local speed = 1 - 0.15 * spread * spread
    bullet:set_position(Game.WIDTH / 2, Game.HEIGHT / 3)
    self.dx[i], self.dy[i], bullet.wave = speed * math.cos(angle), speed * math.sin(angle), wave
end

--- A bullet within the player's outer ring grazes. One that reaches the core hits.
---@param contact cobble.Detection
function Game:touch(contact)
    if contact.overlap_distance > Game.GRAZE - Game.CORE and self.shield == 0 then
        self.hits, self.shield = self.hits + 1, 90
    end
end

---@return Game
function Game.new()
    local world = cobble.world {
        columns = COLUMNS, rows = ROWS, tile_width = TILE, tile_height = TILE, walled = true,
    }
    world:define_tile(1, {})
    for _, column in ipairs { 7, 8, 31, 32 } do
        world:set_tile(column, 22, 1) -- cover
    end
    world:define_type "Bullet"

    local self = setmetatable({ world = world, bullets = {}, dx = {}, dy = {} }, Game)
    self.stopped = { hit_x = {}, hit_y = {} }
    self.frame, self.grazes, self.hits, self.shield = 0, 0, 0, 120
    self.player = world:add {
        x = Game.WIDTH / 2, y = Game.HEIGHT - 90, width = 10, height = 10, offset = { -5, -5 },
        top_down = true, nudge = 4,
    }
    self.player:sensor {
        radius = Game.GRAZE, interval = 1, target_types = { "Bullet" },
        on_enter = function(contact)
            self.grazes = self.grazes + 1
            self:touch(contact)
        end,
        on_step = function(contact) self:touch(contact) end,
    }
    while #self.bullets < Game.BULLETS do -- Start with the screen full.
        for _ = 1, 20 do
            local bullet = world:add { width = 1, height = 1, type = "Bullet" }
            bullet.radius = 2 + #self.bullets % 3 / 2
            bullet:sensor { radius = bullet.radius } -- Its round hitbox: it looks for nothing.
            table.insert(self.bullets, bullet)
            self:fire(#self.bullets)
        end
        self:move_bullets()
    end
    return self
end

--- A bullet that meets a wall is fired again.
function Game:move_bullets()
    self.frame = self.frame + 1
    self.world:move_many(self.bullets, self.dx, self.dy, self.stopped)
    for i = 1, #self.bullets do
        if self.stopped.hit_x[i] or self.stopped.hit_y[i] then
            self:fire(i)
        end
    end
end

--- One sixtieth of a second, in which the player moves by dx, dy.
---@param dx number
---@param dy number
function Game:tick(dx, dy)
    self.shield = math.max(self.shield - 1, 0)
    self.player:move(dx, dy)
    self:move_bullets()
    self.world:step()
end

return Game
