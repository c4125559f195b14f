-- Flies to the cursor, and slows as it arrives.

local flight = require("lib/flight")

---@type Controller
local hawk = {
  about = "Flies to the cursor",
  params = { speed = { default = 30, min = 1, max = 80, unit = "m/s" } },
}

function hawk.update(self, body)
  local dx, dy = input.world_x - body.x, input.world_y - body.y
  local rate = math.min(3, self.speed / math.sqrt(dx * dx + dy * dy))
  return rate * dx, rate * dy, nil, flight.face(body, dx, dy)
end

return hawk
