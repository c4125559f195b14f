-- `react` runs just after the bounce, and what it does to the body takes effect at that instant.

---@type Response
local deflect = {
  about = "Swerves after every hit, keeping its speed",
  params = { angle = { default = 0.6, min = 0, max = math.pi / 2, unit = "rad" } },
}

function deflect.react(self, body, _other, hit)
  -- Turning toward the normal leads away from whatever was hit.
  local normal_is_left = body.vx * hit.ny - body.vy * hit.nx >= 0
  local turn = normal_is_left and self.angle or -self.angle
  local cos, sin = math.cos(turn), math.sin(turn)
  body:set({ vx = body.vx * cos - body.vy * sin, vy = body.vx * sin + body.vy * cos })
end

return deflect
