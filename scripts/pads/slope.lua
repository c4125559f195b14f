-- A patch of ground that leans.

local pad_art = require("lib/pad_art")
local palette = require("lib/palette")

local ARROWS = 3

---@type PadScript
local slope = {
  about = "Pushes bodies downhill",
  params = {
    angle = { default = 0, min = -math.pi, max = math.pi, unit = "rad", about = "The way down" },
    acceleration = { default = 3, min = 0, max = 30, unit = "m/s²" },
  },
}

function slope.stay(self, body, dt)
  if body.mass < math.huge then
    local impulse = body.mass * self.acceleration * dt
    body:impulse(impulse * math.cos(self.angle), impulse * math.sin(self.angle), 0)
  end
end

---Arrows that drift downhill.
function slope.draw(self)
  local pad, cos, sin = self.pad, math.cos(self.angle), math.sin(self.angle)
  local function at(down, across)
    down, across = down * pad.radius, across * pad.radius
    return pad.x + down * cos - across * sin, pad.y + down * sin + across * cos
  end
  pad_art.fill(pad, "#3c9a58")
  draw.ground()
  for arrow = 1, ARROWS do
    local share = (arrow / ARROWS + world.time / 5) % 1
    local color = palette.fade(palette.text, 0.4 * math.sin(math.pi * share))
    for across = -0.45, 0.45, 0.45 do
      local x1, y1 = at(share - 0.54, across - 0.09)
      local x2, y2 = at(share - 0.46, across)
      draw.path({ x1, y1, x2, y2, at(share - 0.54, across + 0.09) }, color, 3)
    end
  end
end

return slope
