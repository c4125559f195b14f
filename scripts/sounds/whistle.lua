-- A referee's whistle: two close pitches, and the pea that rattles between them.

local synth = require("lib/synth")

---@type Recipe
local whistle = {
  seconds = 0.45,
  sample = function(t)
    local breath = math.min(1, 40 * t, 15 * (0.45 - t)) * (0.7 + 0.3 * synth.tone(t, 38))
    return 0.13 * breath * (synth.tone(t, 2650) + synth.tone(t, 2830))
  end,
}

return whistle
