-- A push at right angles to the velocity bends every path into a circle.

---@type Field
local swirl = {
  about = "Turns every moving body to its left",
  params = { rate = { default = 0.1, min = -5, max = 5, unit = "rad/s" } },
}

function swirl.at(self, body)
  local rate = self.rate
  return -rate * body.vy, rate * body.vx, 0
end

return swirl
