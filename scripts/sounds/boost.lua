-- A rush of air that swells and rises.

local synth = require("lib/synth")

---@type Recipe
local boost = {
  seconds = 0.5,
  sample = function(t)
    local swell = math.sin(math.pi * t / 0.5) ^ 2
    return swell * (0.45 * synth.noise(t * (1 + 3 * t), 900) + 0.12 * synth.slide(t, 300, 900, 0.5))
  end,
}

return boost
