-- A rising major chord, one note after another.

local synth = require("lib/synth")

local NOTES = { 523, 659, 784, 1047 }

---@type Recipe
local fanfare = {
  seconds = 1.2,
  sample = function(t)
    local chord = 0
    for place, hertz in ipairs(NOTES) do
      local note = synth.tone(t, hertz) + 0.3 * synth.tone(t, 3 * hertz)
      chord = chord + note * synth.strike(t - 0.1 * (place - 1), 0.12)
    end
    return 0.22 * chord
  end,
}

return fanfare
