-- Charges the nearest car that still runs, and backs off for another go when it is stuck.

local STUCK_SPEED, STUCK_TIME = 3, 0.7

---@type Controller
local rammer = {
  about = "Hunts the nearest running car",
  params = { speed = { default = 20, min = 1, max = 40, unit = "m/s" } },
}

---@param body Body
local function prey(body)
  for _, other in ipairs(world.near(body.x, body.y, 200)) do
    if other ~= body and other.data.running then
      return other
    end
  end
end

function rammer.init(self)
  self.slow_for, self.retreat_until, self.retreat_angle = 0, 0, 0
end

function rammer.update(self, body, dt)
  local target = prey(body)
  if not target then
    return 0, 0
  end
  -- Aim for where it will be, not where it is.
  local angle = math.atan2(target.y + 0.4 * target.vy - body.y, target.x + 0.4 * target.vx - body.x)

  local closing = math.sqrt((body.vx - target.vx) ^ 2 + (body.vy - target.vy) ^ 2)
  self.slow_for = closing < STUCK_SPEED and self.slow_for + dt or 0
  if self.slow_for > STUCK_TIME then
    self.slow_for, self.retreat_until = 0, world.time + 1 + math.random()
    self.retreat_angle = angle + math.pi + 2 * (math.random() - 0.5)
  end
  if world.time < self.retreat_until then
    angle = self.retreat_angle
  end
  return self.speed * math.cos(angle), self.speed * math.sin(angle)
end

return rammer
