-- Two rising notes, for a point scored.

local synth = require("lib/synth")

---@type Recipe
local chime = {
  seconds = 0.5,
  sample = function(t)
    local first = synth.tone(t, 880) * synth.strike(t, 0.04)
    return 0.3 * (first + synth.tone(t, 1320) * synth.strike(t - 0.07, 0.06))
  end,
}

return chime
