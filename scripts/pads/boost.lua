-- `stay` is told how long the body was on the pad, so the push is the same at any tick rate.

local palette = require("lib/palette")

local BOLT = { 0.15, 0.6, -0.35, -0.1, -0.03, -0.1, -0.15, -0.6, 0.35, 0.1, 0.03, 0.1 }

---@type PadScript
local boost = {
  about = "Speeds bodies up along their line of travel",
  params = { acceleration = { default = 40, min = 0, max = 200, unit = "m/s²" } },
}

function boost.enter(self, body)
  sound.play("boost", { x = body.x, y = body.y })
end

function boost.stay(self, body, dt)
  local speed = math.sqrt(body.vx ^ 2 + body.vy ^ 2)
  if speed > 0 and body.mass < math.huge then
    local impulse = body.mass * self.acceleration * dt
    body:impulse(impulse * body.vx / speed, impulse * body.vy / speed, 0)
  end
end

function boost.draw(self)
  local pad, points = self.pad, {}
  for i = 1, #BOLT, 2 do
    points[i], points[i + 1] = pad.x + pad.radius * BOLT[i], pad.y + pad.radius * BOLT[i + 1]
  end
  draw.ground()
  draw.polygon(points, palette.yellow)
end

return boost
