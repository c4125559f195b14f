-- A ball drops, and knocks once more at the bottom.

local synth = require("lib/synth")

---@type Recipe
local pocket = {
  seconds = 0.35,
  sample = function(t)
    local drop = synth.tone(t, 190) * synth.strike(t, 0.025)
    return 0.5 * drop + 0.3 * synth.tone(t, 140) * synth.strike(t - 0.12, 0.03)
  end,
}

return pocket
