-- Pulls as a planet does: by the inverse square outside its radius, fading to nothing at its
-- centre. Any script may have a `draw`; this one shows where the field is.

local palette = require("lib/palette")

local RIPPLES = 4

---@type Field
local attractor = {
  about = "Pulls bodies toward a point",
  params = {
    x = { default = 0, unit = "m", point = "y" },
    y = { default = 0, unit = "m" },
    strength = { default = 20, min = -100, max = 100, unit = "m/s²", about = "At its radius" },
    radius = { default = 3, min = 0.01, max = 100, unit = "m" },
    reach = { default = 100, min = 0, max = 1000, unit = "m", about = "No pull beyond this" },
  },
}

function attractor.at(self, body)
  local dx, dy = self.x - body.x, self.y - body.y
  local distance = math.sqrt(dx * dx + dy * dy)
  if distance > self.reach then
    return 0, 0, 0
  end
  local pull = self.strength * self.radius ^ 2 / math.max(distance, self.radius) ^ 3
  return pull * dx, pull * dy, 0
end

function attractor.draw(self)
  local outer = math.min(self.reach, 3 * self.radius)
  draw.ground()
  draw.circle(self.x, self.y, self.radius, palette.fade(palette.violet, 0.15))
  for ripple = 1, RIPPLES do
    local share = (ripple / RIPPLES - math.sign(self.strength) * world.time / 4) % 1
    draw.ring(self.x, self.y, outer * share, palette.fade(palette.violet, 0.7 * (1 - share)), 2)
  end
end

return attractor
