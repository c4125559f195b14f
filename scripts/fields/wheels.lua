-- Give it to a trailer or a cart, which then rolls along its length and does not slide across it.

---@type Field
local wheels = {
  about = "Stops a grounded body from sliding sideways",
  params = { grip = { default = 15, min = 0, max = 100, unit = "m/s²" } },
}

function wheels.at(self, body, dt)
  if not body.grounded then
    return 0, 0, 0
  end
  local left_x, left_y = -math.sin(body.angle), math.cos(body.angle)
  local sliding = body.vx * left_x + body.vy * left_y
  local push = math.clamp(-sliding / dt, -self.grip, self.grip)
  return push * left_x, push * left_y, 0
end

return wheels
