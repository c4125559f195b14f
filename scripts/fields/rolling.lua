-- Drag takes a share of the speed, and so never stops a body. This takes the same amount each
-- second, as cloth or grass does, so a ball comes to a true stop.

---@type Field
local rolling = {
  about = "Slows grounded bodies steadily, to a dead stop",
  params = { deceleration = { default = 1, min = 0, max = 20, unit = "m/s²" } },
}

function rolling.at(self, body, dt)
  local speed = math.sqrt(body.vx ^ 2 + body.vy ^ 2)
  if speed == 0 or not body.grounded then
    return 0, 0, 0
  end
  -- In its last tick the body needs less than the full amount.
  local rate = math.min(self.deceleration / speed, 1 / dt)
  return -rate * body.vx, -rate * body.vy, 0
end

return rolling
