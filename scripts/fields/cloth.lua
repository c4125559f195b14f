-- A ball slides until its lowest point is at rest on the cloth, and then rolls to a stop.

local billiards = require("lib/billiards")

local RATIO = billiards.SPIN_RATIO
local USUAL_GRAVITY = 9.81

---@type Field
local cloth = {
  about = "Billiard balls slide, roll and stop",
  params = {
    sliding = { default = 0.2, min = 0, max = 1, about = "The coefficient of friction" },
    rolling = { default = 0.01, min = 0, max = 0.2, about = "That of rolling resistance" },
    spinning = { default = 0.012, min = 0, max = 0.2, about = "That which slows side spin" },
  },
}

-- It adds no acceleration. It runs once a tick, before `at`, so it is where gravity is read.
function cloth.uniform(self)
  local has_gravity, strength = pcall(world.get, "fields/gravity.strength")
  self.gravity = math.max(has_gravity and strength or USUAL_GRAVITY, 0)
  return 0, 0, 0
end

function cloth.at(self, ball, dt)
  local resistance = self.rolling * self.gravity
  if billiards.is_still(ball) or not ball.grounded then
    return 0, 0, 0, resistance
  end
  local spin = billiards.spin(ball)
  local slowing = RATIO * self.spinning * self.gravity * dt
  spin.side = spin.side - math.clamp(spin.side, -slowing, slowing)
  spin.drift = RATIO * resistance * dt / ball.radius

  -- Friction comes as a kick at the start of each tick. With half a kick first, the speed in a tick
  -- is the true mean of that tick, and so the distances are right.
  local most = self.sliding * self.gravity * (spin.is_new and dt / 2 or dt)
  local slip_x, slip_y = ball.vx - spin.x, ball.vy - spin.y
  local needed = math.sqrt(slip_x ^ 2 + slip_y ^ 2) / (1 + RATIO)
  local share = (needed > most and most / needed or 1) / (1 + RATIO)
  local kick_x, kick_y = -share * slip_x, -share * slip_y
  spin.x, spin.y, spin.is_new = spin.x - RATIO * kick_x, spin.y - RATIO * kick_y, false
  if needed > most then
    return kick_x / dt, kick_y / dt, 0
  end

  -- The host takes the resistance off its speed, and the spin keeps in step.
  local speed = math.sqrt(spin.x ^ 2 + spin.y ^ 2)
  local kept = speed > resistance * dt and 1 - resistance * dt / speed or 0
  spin.x, spin.y = kept * spin.x, kept * spin.y
  return kick_x / dt, kick_y / dt, 0, resistance
end

return cloth
