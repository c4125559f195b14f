-- The shortest controller there is. How soon the body stops is up to its grip.

---@type Controller
local parked = { about = "Brakes to a halt, and stops spinning" }

function parked.update(self)
  return 0, 0, nil, 0
end

return parked
