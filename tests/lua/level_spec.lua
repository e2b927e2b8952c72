local cobble = require "cobble"
local helpers = require "helpers"
local fails = helpers.fails

local files = {
    ["maps/cave.tmx"] = [[
<map orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8">
 <properties><property name="music" value="drip"/></properties>
 <tileset firstgid="1" source="../sets/rock.tsx"/>
 <layer name="Ground" width="2" height="2"><data encoding="csv">0,0,1,1</data></layer>
 <layer name="Pool" width="2" height="2"><data encoding="csv">0,2,0,0</data></layer>
 <objectgroup name="Things">
  <object id="4" name="hero" type="Player" x="1" y="2.5" width="3" height="4">
   <properties>
    <property name="lives" type="int" value="3"/><property name="armed" type="bool" value="false"/>
   </properties>
  </object>
 </objectgroup>
</map>]],
    ["sets/rock.tsx"] = [[
<tileset name="rock" tilewidth="8" tileheight="8" tilecount="2" columns="2">
 <tile id="0" type="Ice"><properties><property name="grip" type="float" value="0.5"/></properties></tile>
</tileset>]],
}

local function read(path)
    return files[path], "not in the archive"
end

local function with_file(bytes, f)
    local path = os.tmpname()
    local file = assert(io.open(path, "wb"))
    file:write(bytes)
    file:close()
    finally(function() os.remove(path) end)
    f(path)
end

describe("a map", function()
    local options = { read = read, solid = "Ground", rules = { "layer:Pool=water" }, walled = true }

    it("loads through a function, with its objects and properties", function()
        local world, level = cobble.load("maps/cave.tmx", options)
        assert.same({ x = 0, y = 0, width = 16, height = 16 }, level.bounds)
        assert.same({ music = "drip" }, level.properties)
        assert.same({ {
            id = "4", name = "hero", type = "Player", layer = "Things", shape = "rectangle", x = 1,
            y = 2.5, width = 3, height = 4, rotation = 0, points = {},
            flipped_x = false, flipped_y = false,
            properties = { lives = 3, armed = false },
        } }, level.objects)
        local hero = world:add { x = 1, width = 3, height = 4 }
        assert.same({ 13, 4, true, true }, { hero:move(99, 99) })
        assert.is_true(hero:collide(0, 0, "water"))
        assert.same({ type = "Ice", properties = { grip = 0.5 } }, level.tiles[hero:contact("bottom").tile])
    end)

    it("can be looked at without building it", function()
        local map = cobble.read_map("maps/cave.tmx", options)
        assert.same({ "Tiled", 8, 1 }, { map.format, map.tile_width, #map.objects })
        assert.same({
            name = "Ground", kind = "tiles", count = 2, bounds = { x = 0, y = 1, width = 2, height = 1 },
        }, map.layers[1])
        assert.same({ "Ground", "solid" }, { map.choices[1].source, map.choices[1].layer })
        assert.is_nil(map.problem)
    end)

    it("loads from the file system", function()
        local tmx = files["maps/cave.tmx"]:gsub("<tileset.-/>",
            (files["sets/rock.tsx"]:gsub("<tileset", '%0 firstgid="1"')))
        with_file(tmx, function(path)
            assert.equal(8, select(2, cobble.load(path, { solid = { "Ground" } }):raycast(0, 0, 0, 15)))
        end)
    end)

    it("names the file and the cause when it fails", function()
        local function only_the_map(otherwise)
            return { read = function(path) return path == "maps/cave.tmx" and files[path] or otherwise() end }
        end
        fails("no/such.tmx: ", cobble.load, "no/such.tmx")
        fails("other.tmx: not in the archive", cobble.load, "other.tmx", options)
        fails("rock.tsx", cobble.load, "maps/cave.tmx", only_the_map(function() end))
        fails("torn", cobble.load, "maps/cave.tmx", only_the_map(function() error "torn" end))
        fails("result of read", cobble.load, "maps/cave.tmx", only_the_map(function() return {} end))
        fails("Lava", cobble.load, "maps/cave.tmx", { read = read, solid = "Lava" })
        fails('"neighbours"', cobble.load, "maps/cave.tmx", { neighbors = true })
    end)
end)

describe("a baked level", function()
    local world = helpers.world { "./", "#~" }
    local level = {
        properties = { title = "One", dark = true },
        objects = { { type = "Path", shape = "polyline", points = { { 0, 0 }, { 1.5, 2 } } } },
    }

    it("comes back as it was, without the importer", function()
        local importer = package.loaded["cobble.import"]
        package.loaded["cobble.import"], package.preload["cobble.import"] = nil, error
        with_file(world:bake(level), function(path)
            local loaded, same = cobble.load(path)
            assert.same(world:get_tile_mask(3), loaded:get_tile_mask(loaded:get_tile(1, 0)))
            assert.same(level.properties, same.properties)
            assert.same(level.objects[1].points, same.objects[1].points)
            assert.equal(world:bake(level), loaded:bake(same))
        end)
        fails("the module that reads maps did not load", cobble.load, "maps/cave.tmx", { read = read })
        package.loaded["cobble.import"], package.preload["cobble.import"] = importer, nil
    end)

    it("is refused when it is damaged, or made of bad data", function()
        fails("one.cobble: ", cobble.load, "one.cobble",
            { read = function() return world:bake():sub(1, -3) end })
        fails("nested must be a string", world.bake, world, { properties = { nested = {} } })
    end)

    it("refuses the options that only a map can obey", function()
        fails("takes no solid", cobble.load, "one.cobble",
            { solid = "Ground", read = function() return world:bake() end })
    end)
end)
