-- `uniform` is asked once a tick however many bodies there are, and may change with time.

---@type Field
local wind = {
  about = "Pushes bodies one way, in gusts",
  params = {
    strength = { default = 2, min = 0, max = 30, unit = "m/s²" },
    direction = { default = 0, min = -math.pi, max = math.pi, unit = "rad" },
    gust = { default = 1, min = 0, max = 30, unit = "m/s²", about = "The swing about that" },
    period = { default = 6, min = 0.5, max = 60, unit = "s" },
  },
}

function wind.uniform(self)
  local push = self.strength + self.gust * math.sin(2 * math.pi * world.time / self.period)
  return push * math.cos(self.direction), push * math.sin(self.direction), 0
end

return wind
