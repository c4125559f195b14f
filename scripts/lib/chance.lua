-- Random numbers that are not spread evenly.

local chance = {}

---From the normal distribution, with a deviation of 1, by the Box-Muller transform.
---@return number
function chance.normal()
  return math.sqrt(-2 * math.log(1 - math.random())) * math.cos(math.pi * math.random())
end

return chance
