-- An explosion: a crack, and a long rumble.

local synth = require("lib/synth")

---@type Recipe
local blast = {
  seconds = 1.2,
  sample = function(t)
    local crack = synth.noise(t, 2500) * synth.strike(t, 0.04)
    return 0.45 * crack + 0.8 * synth.noise(t, 160) * synth.strike(t, 0.16)
  end,
}

return blast
