-- Two hard balls meeting: high, out-of-tune partials that die at once.

local synth = require("lib/synth")

---@type Recipe
local click = {
  seconds = 0.06,
  sample = function(t)
    local ring = synth.tone(t, 2300) + 0.6 * synth.tone(t, 3650) + 0.3 * synth.tone(t, 5900)
    return 0.4 * ring * synth.strike(t, 0.004)
  end,
}

return click
