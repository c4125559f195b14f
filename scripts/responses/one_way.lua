-- For a wall. A law that returns false lets the two pass through each other.

---@type Response
local one_way = {
  about = "Makes a wall a gate, which can be passed one way only",
  params = {
    angle = { default = 0, min = -math.pi, max = math.pi, unit = "rad", about = "The way through" },
  },
}

function one_way.impulse(self, hit)
  local from_behind = hit.nx * math.cos(self.angle) + hit.ny * math.sin(self.angle) < 0
  return not from_behind and hit.mass * hit.speed
end

return one_way
