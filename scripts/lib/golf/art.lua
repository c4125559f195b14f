-- The green, the flag, the line of a putt and the card.

local hud = require("lib/hud")
local level = require("lib/level")
local palette = require("lib/palette")

local ROUGH, GREEN, TIMBER, LEAVES = "#1d4a31", "#3da35d", "#6b4428", { "#173d29", "#25603b" }
-- By a pad's script.
local SURFACES = { cup = "#07090c", sand = "#e6cf94", slope = "#2f8a4c" }
local DOTS, COLUMN = 14, 40

local art = { OPEN = palette.green }

---The camera that shows all of an outline, with room above it for the card.
---@param points number[]
---@return Camera|any
local function framing(points)
  local box = { x1 = math.huge, y1 = math.huge, x2 = -math.huge, y2 = -math.huge }
  for i = 1, #points, 2 do
    box.x1, box.x2 = math.min(box.x1, points[i] - 1.5), math.max(box.x2, points[i] + 1.5)
    box.y1, box.y2 = math.min(box.y1, points[i + 1] - 1.7), math.max(box.y2, points[i + 1] + 2.7)
  end
  -- In a small window the card takes two rows, and the hint is higher.
  local more = draw.size() < 700 and 0.12 * (box.y2 - box.y1) or 0
  box.y1, box.y2 = box.y1 - more, box.y2 + 3 * more
  return box
end

---Bushes all over the rough. The green is painted over those that are in its way.
local function bushes()
  for n = 1, 90 do
    local x, y = 40 * (n * 0.7548777 % 1) - 20, 24 * (n * 0.5698403 % 1) - 12
    local radius = 0.35 + 0.5 * (n * 0.37 % 1)
    for lobe = 1, 3 do
      local turn = n + 2.1 * lobe
      draw.circle(
        x + 0.5 * radius * math.cos(turn),
        y + 0.5 * radius * math.sin(turn),
        radius,
        LEAVES[1]
      )
    end
    draw.circle(x - 0.15 * radius, y + 0.2 * radius, 0.75 * radius, LEAVES[2])
  end
end

---@param cup Pad
local function flag(cup)
  local x, y, flutter = cup.x, cup.y + 1.7, 0.08 * math.sin(4 * world.time)
  draw.ring(x, cup.y, cup.radius, palette.fade(palette.text, 0.8), 2)
  draw.line(x, cup.y, x, y, palette.text, 2.5)
  draw.polygon({ x, y, x + 1, y - 0.3 + flutter, x, y - 0.65 }, palette.red)
end

---Gives the usual colours to the ball and the pads, where the level has given none.
---@param ball Body
function art.dress(ball)
  if not ball.color then
    ball:set({ color = "#ffffff" })
  end
  for _, pad in ipairs(world.pads()) do
    if SURFACES[pad.script] and not pad.color then
      pad:set({ color = SURFACES[pad.script], look = "plain" })
    end
  end
end

---The green, inside the wall that goes round it.
---@param edge number[]
local function green(edge)
  local fence = table.move(edge, 1, 4, #edge + 1, table.clone(edge))
  draw.camera(framing(edge))
  draw.path(fence, "#00000040", 34)
  draw.path(fence, TIMBER, 22)
  draw.polygon(edge, GREEN)
end

---Leaves the world's layer in use.
---@param walls Wall[] The first that is closed goes round the green.
---@param tee { x: number, y: number }
function art.course(walls, tee)
  local edge
  draw.background(ROUGH)
  draw.ground()
  bushes()
  for _, wall in ipairs(walls) do
    if wall.closed and not edge then
      edge = wall
      green(wall.points)
    end
  end
  for _, wall in ipairs(walls) do
    local points = wall.points
    if wall ~= edge then
      draw.path(table.move(points, 1, wall.closed and 4 or 0, #points + 1, points), TIMBER, 14)
    end
  end
  draw.rect(tee.x - 0.7, tee.y - 0.7, 1.4, 1.4, "#00000024", 0.2)
  draw.world()
  for _, sail in ipairs(level.named(world.bodies(), "sail")) do
    draw.circle(sail.x, sail.y, 0.42, TIMBER)
    draw.circle(sail.x, sail.y, 0.2, palette.text)
  end
  for _, pad in ipairs(world.pads()) do
    if pad.script == "cup" then
      flag(pad)
    end
  end
end

---A dotted line, longer and redder for a harder putt, that stops at whatever is in the way.
---@param ball Body
---@param angle number
---@param power number From 0 to 1.
function art.aim(ball, angle, power)
  local length = 0.5 + 6 * power
  local free = world.raycast(ball.x, ball.y, angle, length, { radius = ball.radius, ignore = ball })
  local color = power < 0.4 and palette.text or palette.health(1.1 - power)
  for dot = 1, DOTS do
    local along = ball.radius + length * dot / DOTS
    local x, y = ball.x + along * math.cos(angle), ball.y + along * math.sin(angle)
    draw.circle(x, y, 0.07, palette.fade(color, along < (free or math.huge) and 0.95 or 0.2))
  end
  draw.ring(ball.x, ball.y, ball.radius + 0.16, palette.fade(color, 0.6), 2)
end

---@param holes { name: string, par: integer }[]
---@param call string? What to say of the hole that has just been played.
function art.card(holes, call)
  local data, x, y = world.data, hud.MARGIN + 16, hud.MARGIN + 10
  hud.panel(hud.MARGIN, hud.MARGIN, 356, 64)
  hud.stat(x, y, "hole " .. data.hole, holes[data.hole].name)
  hud.stat(x + 200, y, "par", holes[data.hole].par)
  hud.stat(x + 260, y, "strokes", data.strokes, palette.yellow)

  local width, par = COLUMN * #holes + 80, 0
  x = draw.size() - hud.MARGIN - width
  -- In a narrow window the card goes under the hole's name.
  local below = x < 356 + 2 * hud.MARGIN and 70 or 0
  y = y + below
  hud.panel(x, hud.MARGIN + below, width, 64)
  for number, hole in ipairs(holes) do
    local strokes = data.card[number]
    local color = not strokes and palette.dim
      or strokes < hole.par and palette.green
      or palette.text
    hud.stat(x + 16 + COLUMN * (number - 1), y, tostring(number), strokes or "-", color)
    par = par + hole.par
  end
  hud.stat(x + width - 56, y, "best", not data.level and storage.golf_best or "-", palette.cyan)

  if data.total then
    hud.banner(string.format("Round in %d, par %d", data.total, par), "Click to play again")
  elseif call then
    hud.banner(call)
  elseif data.hole == 1 and data.strokes == 0 then
    hud.hint("Point to aim: further from the ball is harder. Click to putt.")
  end
end

return art
