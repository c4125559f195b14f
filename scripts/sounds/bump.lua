-- A dull knock: a falling thud, with a little crunch at its start.

local synth = require("lib/synth")

---@type Recipe
local bump = {
  seconds = 0.25,
  sample = function(t)
    local thud = synth.slide(t, 170, 60, 0.25) * synth.strike(t, 0.03)
    return 0.55 * thud + 0.4 * synth.noise(t, 1800) * synth.strike(t, 0.012)
  end,
}

return bump
