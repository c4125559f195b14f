-- It changes nothing itself: it tells a vehicle what its tyres are on.

local surface = require("lib/vehicle/surface")

---@type PadScript
local ice = {
  about = "Leaves a vehicle's tyres little grip",
  params = {
    traction = { default = 0.15, min = 0, max = 2, about = "The share of their grip that is left" },
    resistance = { default = 0, min = 0, max = 1, about = "To rolling, for each unit of gravity" },
  },
  stay = surface.stay,
}

function ice.draw(self)
  surface.draw(self.pad, "#bfe3f2")
end

return ice
