-- The least that a controller with a memory can be: it keeps a heading in `self`, and turns it.

---@type Controller
local wander = {
  about = "Walks in circles",
  params = {
    speed = { default = 5, min = 0, max = 50, unit = "m/s" },
    rate = { default = 0.5, min = -5, max = 5, unit = "rad/s" },
  },
}

function wander.init(self)
  self.heading = math.atan2(self.body.vy, self.body.vx)
end

function wander.update(self, _body, dt)
  self.heading = self.heading + self.rate * dt
  return self.speed * math.cos(self.heading), self.speed * math.sin(self.heading)
end

return wander
