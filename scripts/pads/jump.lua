-- `enter` runs at the very instant a body rolls onto the pad. Gravity does the rest.

local palette = require("lib/palette")

---@type PadScript
local jump = {
  about = "Throws bodies into the air",
  params = { speed = { default = 7, min = 0, max = 40, unit = "m/s" } },
}

function jump.enter(self, body)
  if body.mass < math.huge then
    body:impulse(0, 0, self.speed * body.mass)
    sound.play("jump", { x = body.x, y = body.y })
  end
end

function jump.draw(self)
  local pad, swell = self.pad, world.time % 1
  draw.ground()
  draw.ring(pad.x, pad.y, pad.radius * swell, palette.fade(palette.text, 0.7 * (1 - swell)), 2)
end

return jump
