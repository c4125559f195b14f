-- A crowd's roar, which swells at once and dies away.

local synth = require("lib/synth")

---@type Recipe
local cheer = {
  seconds = 2,
  sample = function(t)
    local swell = math.min(1, 5 * t) * (1 - t / 2) ^ 1.5
    return swell * (0.45 * synth.noise(t, 700) + 0.3 * synth.noise(t, 1900))
  end,
}

return cheer
