-- `at` is asked once for each body, so the answer can depend on the body.

---@type Field
local drag = {
  about = "Slows bodies in proportion to their speed",
  params = { rate = { default = 0.5, min = 0, max = 10, unit = "1/s" } },
}

function drag.at(self, body, dt)
  -- More than this would reverse the body within one tick.
  local rate = math.min(self.rate, 1 / dt)
  return -rate * body.vx, -rate * body.vy, -rate * body.vz
end

return drag
