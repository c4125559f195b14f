-- The law of a bounce is the impulse that the pair would take if they were alone. Mass times
-- closing speed stops them closing; as much again sends them apart with all their energy.

---@type Response
local elastic = { about = "Bounces with no loss of energy" }

function elastic.impulse(_self, hit)
  return 2 * hit.mass * hit.speed
end

return elastic
