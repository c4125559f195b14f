-- Parts for the recipes in sounds/. Times are in seconds.

local synth = {}

---A pure tone.
---@param t number
---@param hertz number
---@return number
function synth.tone(t, hertz)
  return math.sin(2 * math.pi * hertz * t)
end

---A tone that slides from one pitch to another, and gets there at `seconds`.
---@param t number
---@param from number
---@param to number
---@param seconds number
---@return number
function synth.slide(t, from, to, seconds)
  return synth.tone(t, from + (to - from) * t / (2 * seconds))
end

---A rumble or a hiss, around that pitch.
---@param t number
---@param hertz number
---@return number
function synth.noise(t, hertz)
  return math.noise(t * hertz, 0.37, 0.71)
end

---The loudness of something struck: it rises in a millisecond, and then halves again and again.
---@param t number
---@param half_life number
---@return number
function synth.strike(t, half_life)
  return math.clamp(t * 1000, 0, 1) * 0.5 ^ (t / half_life)
end

return synth
