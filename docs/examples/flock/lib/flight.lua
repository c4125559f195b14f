-- What the birds and the hawk have in common.

local TURN_RATE = 10

local flight = {}

---The spin that turns a body, and so its sprite, to face along a velocity.
---@param body Body
---@param vx number
---@param vy number
function flight.face(body, vx, vy)
  return TURN_RATE * ((math.atan2(vy, vx) - body.angle + math.pi) % (2 * math.pi) - math.pi)
end

return flight
