-- A user's script that needs the importers.
local _, level = require("cobble").load(arg[1])
print(#level.objects .. " objects")
