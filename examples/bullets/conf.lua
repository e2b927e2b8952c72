---@param settings table
function love.conf(settings)
    settings.window.title = "Cobble: 10,000 bullets"
    settings.window.width, settings.window.height = 960, 720
    settings.modules.audio = false
end
