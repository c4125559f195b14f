-- For sound.hold. Every tone fits a whole number of times, so the loop has no seam.

local synth = require("lib/synth")

---@type Recipe
local engine = {
  seconds = 0.2,
  sample = function(t)
    local note = 0
    for harmonic = 1, 7 do
      note = note + synth.tone(t, 60 * harmonic) / harmonic
    end
    return 0.3 * note * (0.8 + 0.2 * synth.tone(t, 30))
  end,
}

return engine
