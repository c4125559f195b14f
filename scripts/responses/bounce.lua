-- A second result from `impulse` is a coefficient of friction.

---@type Response
local bounce = {
  about = "Bounces back with a share of the closing speed",
  params = {
    restitution = { default = 0.5, min = 0, max = 2, about = "0 is a dead stop, 1 is elastic" },
    friction = { default = 0, min = 0, max = 2 },
  },
}

function bounce.impulse(self, hit)
  return (1 + self.restitution) * hit.mass * hit.speed, self.friction
end

return bounce
