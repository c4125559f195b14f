-- Newton's cradle, laid flat and hanging: as many balls leave the row as arrive, however slowly.

local arena = require("lib/arena")
local hud = require("lib/hud")
local noises = require("lib/noises")
local palette = require("lib/palette")

local RADIUS = 0.5
local RUN_UP = 1 -- metres between the arriving balls and the row
local RUN_OUT = 2 -- and between each end and its wall
local STRING = 5 -- metres
local HANGS_AT = 4 -- the height of the hanging row, on the screen
local DOWN = { "gravity", strength = 0, y = -9.81 }

---@type Scene
local cradle = {
  about = "A shock travels down a row of touching balls",
  category = "demo",
  params = {
    balls = { default = 5, min = 1, max = 200, step = 1, about = "In the row" },
    arriving = { default = 1, min = 1, max = 20, step = 1 },
    speed = { default = 1, min = 0, max = 1000, unit = "m/s" },
    restitution = { default = 1, min = 0, max = 1 },
    hanging = { default = false, about = "A second row, on strings" },
  },
}

---The arriving balls are let go from half a radian.
---@param self Self
---@param ball BodySpec
local function hang(self, ball)
  for place = -self.arriving, self.balls - 1 do
    local x, lean = 2 * RADIUS * place, place < 0 and 0.5 or 0
    ball.x, ball.y = x - STRING * math.sin(lean), HANGS_AT + STRING * (1 - math.cos(lean))
    ball.vx, ball.fields = 0, { DOWN }
    ball.color = place < 0 and palette.orange or palette.text
    world.add_joint({ kind = "rope", a = world.spawn(ball), bx = x, by = HANGS_AT + STRING })
  end
end

function cradle.setup(self)
  local ball = { radius = RADIUS, mass = 1 }
  if self.restitution < 1 then
    ball.responses = { { "bounce", restitution = self.restitution } }
  end
  for place = -self.arriving, self.balls - 1 do
    local arrives = place < 0
    ball.x = 2 * RADIUS * place - (arrives and RUN_UP or 0)
    ball.vx = arrives and self.speed or 0
    ball.color = arrives and palette.orange or palette.text
    world.spawn(ball)
  end
  local left = -2 * RADIUS * self.arriving - RADIUS - RUN_UP - RUN_OUT
  local right = 2 * RADIUS * self.balls - RADIUS + RUN_UP + RUN_OUT
  self.outline = { left, -1, right, -1, right, 1, left, 1 }
  arena.fence(self.outline)
  if self.hanging then
    hang(self, ball)
  end
  world.add_rule("pause")
end

function cradle.tick(self)
  if world.paused then
    return
  end
  noises.hits("click", 2)
end

function cradle.draw(self)
  if self.hanging then
    draw.camera({ x1 = self.outline[1], y1 = -2, x2 = self.outline[3], y2 = HANGS_AT + STRING + 2 })
  end
  arena.draw(self.outline)
  local momentum = 0
  for _, ball in ipairs(world.bodies()) do
    momentum = momentum + ball.mass * ball.vx
    if ball.vx ~= 0 and ball.y < 1 then
      local style = { size = 14, color = palette.dim, align = "center", mono = true }
      draw.text(draw.pose(ball), 1.5, string.format("%.3f m/s", ball.vx), style)
    end
  end
  hud.panel(hud.MARGIN, hud.MARGIN, 340, 64)
  hud.stat(hud.MARGIN + 16, hud.MARGIN + 10, "energy", string.format("%.6f J", world.energy()))
  hud.stat(hud.MARGIN + 176, hud.MARGIN + 10, "momentum", string.format("%.4f N s", momentum))
end

return cradle
