-- A second result from `impulse` is a coefficient of friction, and a third the priority of the law.

---@type Response
local bounce = {
  about = "Bounces back with a share of the closing speed",
  params = {
    restitution = { default = 0.5, min = 0, max = 2, about = "0 is a dead stop, 1 is elastic" },
    friction = { default = 0, min = 0, max = 2 },
    priority = { default = 0, step = 1, about = "The higher of two laws decides alone" },
  },
}

function bounce.impulse(self, hit)
  return (1 + self.restitution) * hit.mass * hit.speed, self.friction, self.priority
end

return bounce
