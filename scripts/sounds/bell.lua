-- A small bell, struck once.

local synth = require("lib/synth")

---@type Recipe
local bell = {
  seconds = 0.5,
  sample = function(t)
    local overtone = synth.tone(t, 1820) * synth.strike(t, 0.025)
    return 0.35 * synth.tone(t, 660) * synth.strike(t, 0.07) + 0.2 * overtone
  end,
}

return bell
