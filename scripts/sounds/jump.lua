-- A spring let go.

local synth = require("lib/synth")

---@type Recipe
local jump = {
  seconds = 0.35,
  sample = function(t)
    return 0.5 * synth.slide(t, 180, 720, 0.35) * synth.strike(t, 0.05)
  end,
}

return jump
