-- A controller returns the velocity it wants. The host gets there as fast as the body's grip
-- allows, so a shunt is felt and then recovered from.

---@type Controller
local constant = {
  about = "Keeps a set speed in a straight line, turned only by collisions",
  params = { speed = { default = 5, min = 0, max = 100, unit = "m/s" } },
}

function constant.update(self, body)
  local speed = math.sqrt(body.vx ^ 2 + body.vy ^ 2)
  if speed == 0 then
    return self.speed * math.cos(body.angle), self.speed * math.sin(body.angle)
  end
  return self.speed * body.vx / speed, self.speed * body.vy / speed
end

return constant
