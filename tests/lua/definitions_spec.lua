local cobble = require "cobble"

local function contents(path)
    local file = assert(io.open(path))
    local text = file:read "*a"
    file:close()
    return text
end

describe("the definitions and the reference", function()
    local parts
    for _, value in pairs(debug.getregistry()) do
        parts = type(value) == "table" and rawget(value, "module") == cobble and value or parts
    end
    local definitions, manual = "", contents "../../docs/lua.md"
    for _, name in ipairs { "", "_queries", "_sensors", "_maps" } do
        definitions = definitions .. contents("../../src/lua/definitions/cobble" .. name .. ".lua")
    end

    it("have every function and body field, and no other function", function()
        local defined, found = {}, {}
        for name in definitions:gmatch "\nfunction ([%w_.:]+)" do
            defined[name:lower()] = true
        end
        for _, kind in ipairs { "module", "world", "body", "sensor", "snapshot" } do
            for name, member in pairs(parts[kind]) do
                if type(member) == "function" then
                    name = (kind == "module" and "cobble." or kind .. ":") .. name
                    found[name] = true
                    assert.is_truthy(manual:find("`" .. name, 1, true), name)
                else
                    assert.is_truthy(definitions:find("---@field " .. name .. " ", 1, true), name)
                end
            end
        end
        assert.same(found, defined)
    end)
end)
