-- The paint and the lamps of the pinball table, and the score beside it.

local hud = require("lib/hud")
local level = require("lib/level")
local palette = require("lib/palette")

local CABINET, FIELD, PLASTIC = "#2b2160", "#191540", "#4a3a9c"
local RAYS = 14
local HALF_HEIGHT = 11.55
local RULES = {
  { "SPACE", "Hold to draw the plunger" },
  { "LEFT, RIGHT", "Flippers; so are the shift keys" },
  { "LANES", "Light all three to multiply" },
  { "TARGETS", "Drop all six for multiball" },
}

local art = {}

---@param x number
---@param y number
---@param radius number
---@param color string
---@param glow number From 0 (off) to 1.
local function lamp(x, y, radius, color, glow)
  draw.circle(x, y, 1.6 * radius, palette.fade(color, 0.22 * glow))
  draw.circle(x, y, radius, palette.fade(color, 0.16 + 0.84 * glow))
end

---A wheel of rays, with a lamp for each step of the multiplier.
---@param x number
---@param y number
local function centrepiece(x, y)
  for ray = 1, RAYS do
    local from = 2 * math.pi * ray / RAYS + 0.1 * world.time
    local to = from + math.pi / RAYS
    local x1, y1 = x + 2.5 * math.cos(from), y + 2.5 * math.sin(from)
    draw.polygon({ x, y, x1, y1, x + 2.5 * math.cos(to), y + 2.5 * math.sin(to) }, CABINET)
  end
  draw.ring(x, y, 2.5, PLASTIC, 2)
  for times = 2, 5 do
    local lamp_x, lit = x + 1.05 * (times - 3.5), world.data.multiplier >= times
    lamp(lamp_x, y, 0.42, palette.orange, lit and 1 or 0)
    local ink = lit and palette.night or palette.orange
    draw.text(lamp_x, y, "×" .. times, { size = 13, color = ink, align = "center", bold = true })
  end
end

local function draw_plunger()
  local x, y = draw.pose(assert(world.find("plunger")))
  local coil = {}
  for turn = 0, 10 do
    table.insert(coil, x + (turn % 2 == 0 and -0.25 or 0.25))
    table.insert(coil, math.lerp(-0.45, y, turn / 10))
  end
  draw.path(coil, palette.dim, 2)
end

---@param layout Level
function art.table(layout)
  local walls = layout.walls or {}
  draw.camera({ x1 = -15, y1 = -1.3, x2 = 16, y2 = 21.8 })
  draw.minimap(false)
  draw.ground()
  draw.rect(-5.5, -1, 12, 22.5, CABINET, 0.6)
  draw.polygon(level.named(walls, "edge")[1].points, FIELD)
  for _, wall in ipairs(walls) do
    if wall.name == "sling" or wall.name == "rib" then
      draw.polygon(wall.points, PLASTIC)
    end
  end
  centrepiece(0, 8.6)
  draw_plunger()
  for _, target in ipairs(level.named(world.bodies(), "target")) do
    local x, y = target.x - 0.6 * math.sign(target.x), target.y - 0.27
    lamp(x, y, 0.16, palette.green, target.data.down and 1 or 0)
  end

  draw.world()
  for _, lane in ipairs(level.named(world.pads(), "lane")) do
    lamp(lane.x, lane.y, 0.3, palette.cyan, lane.data.lit and 1 or 0)
  end
  for _, bumper in ipairs(level.named(world.bodies(), "bumper")) do
    local flash = bumper.data.flash and bumper.data.flash:value() or 0
    draw.circle(bumper.x, bumper.y, 1.7 * bumper.radius, palette.fade(palette.yellow, flash / 3))
    draw.ring(bumper.x, bumper.y, 0.7 * bumper.radius, palette.text, 2)
    lamp(bumper.x, bumper.y, 0.45 * bumper.radius, palette.yellow, 0.5 + flash / 2)
  end
  for _, ball in ipairs(level.named(world.bodies(), "ball")) do
    local x, y = draw.pose(ball)
    draw.ground()
    draw.line(x, y, x - 0.04 * ball.vx, y - 0.04 * ball.vy, palette.fade(palette.cyan, 0.25), 10)
  end
end

---A place beside the table. Its unit is half the table's height, and 0, 0 is the table's middle.
---@param x number
---@param y number
local function beside(x, y)
  return 0.5 + HALF_HEIGHT * x, 10.25 + HALF_HEIGHT * y
end

---@param x number
---@param y number
---@param text string|number
---@param size number In the same unit.
---@param color Color
local function write(x, y, text, size, color)
  local _, bottom, _, top = draw.view()
  local _, height = draw.size()
  local style = { color = color, align = x < 0 and "right" or "left", bold = true }
  style.size = math.max(size * HALF_HEIGHT * height / (top - bottom), 10)
  local left, middle = beside(x, y)
  draw.text(left, middle, text, style)
end

---@param news string
---@param fade number
---@param record boolean? Whether this game has set the high score.
function art.backglass(news, fade, record)
  local data = world.data
  draw.world()
  write(-0.62, 0.78, "PINBALL", 0.14, palette.pink)
  write(-0.62, 0.55, "SCORE", 0.036, palette.dim)
  write(-0.62, 0.43, data.score, 0.15, palette.yellow)
  write(-0.62, 0.25, "HIGH SCORE", 0.036, palette.dim)
  write(-0.62, 0.16, storage.pinball_best or 0, 0.08, record and palette.green or palette.text)
  write(-0.62, 0, "BALLS", 0.036, palette.dim)
  for ball = 1, data.balls do
    local x, y = beside(-0.57 - 0.08 * ball, -0.08)
    draw.circle(x, y, 0.028 * HALF_HEIGHT, palette.text)
  end
  write(-0.62, -0.35, news, 0.1, palette.fade(palette.cyan, fade))
  for row, rule in ipairs(RULES) do
    write(0.62, 0.72 - 0.17 * row, rule[1], 0.036, palette.cyan)
    write(0.62, 0.66 - 0.17 * row, rule[2], 0.042, palette.dim)
  end
  if data.balls == 0 then
    hud.banner(
      (record and "A new high score: " or "Game over: ") .. data.score,
      "Enter plays again"
    )
  end
end

return art
