-- As `ice`, but it drags at the wheels too.

local surface = require("lib/vehicle/surface")

---@type PadScript
local gravel = {
  about = "Slows a vehicle, and lets it slide",
  params = {
    traction = { default = 0.55, min = 0, max = 2, about = "The share of their grip that is left" },
    resistance = {
      default = 0.25,
      min = 0,
      max = 1,
      about = "To rolling, for each unit of gravity",
    },
  },
  stay = surface.stay,
}

function gravel.draw(self)
  surface.draw(self.pad, "#9a8f7c")
end

return gravel
