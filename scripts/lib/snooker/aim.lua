-- Where a shot with no spin will go, roughly, found by sweeping the cue ball along a ray.

local layout = require("lib/snooker/table")
local palette = require("lib/palette")

local RADIUS = layout.BALL_RADIUS
local RANGE, CUSHIONS = 4.5, 2
-- What a cushion leaves of a rolling ball's speed across it, over what it leaves along it.
local CUSHION_RATIO = 0.78
local ONWARD = 0.45 -- metres of line for a ball that takes all of the speed
local LIFT_OFF = 1e-6 -- keeps the next ray from starting on the cushion it has just left

-- Each part of the cue: from and to, in metres behind the tip, and its colour.
local CUE = { { 0, 0.012, "#7db4e8" }, { 0.012, 0.95, "#e3c48f" }, { 0.95, 1.45, "#2b1a14" } }

local aim = {}

---@class Forecast
---@field path number[] The cue ball's way to its first ball.
---@field ball Body? That ball.
---@field ball_way number[]? Its velocity after the hit, for a cue ball of speed 1.
---@field cue_way number[]? The cue ball's.

---How far along a ray the first pocket is.
---@param x number
---@param y number
---@param angle number
local function to_pocket(x, y, angle)
  local nearest = math.huge
  for _, pocket in ipairs(layout.pockets) do
    local dx, dy = pocket[1] - x, pocket[2] - y
    local along = dx * math.cos(angle) + dy * math.sin(angle)
    local half_chord_squared = layout.POCKET_RADIUS ^ 2 - (dx * dx + dy * dy - along * along)
    if along > 0 and half_chord_squared > 0 then
      nearest = math.min(nearest, along - math.sqrt(half_chord_squared))
    end
  end
  return nearest
end

---@param cue Body
---@param angle number
---@return Forecast
function aim.forecast(cue, angle)
  local x, y, left = cue.x, cue.y, RANGE
  local path = { x, y }
  for _ = 0, CUSHIONS do
    local range = math.clamp(to_pocket(x, y, angle), 0, left)
    local distance, ball, nx, ny =
      world.raycast(x, y, angle, range, { radius = RADIUS, ignore = cue })
    local dx, dy = math.cos(angle), math.sin(angle)
    x, y = x + dx * (distance or range), y + dy * (distance or range)
    table.insert(path, x)
    table.insert(path, y)
    if not distance then
      break
    end
    local closing = -(dx * nx + dy * ny)
    if ball then
      local given = closing * (1 + layout.BALL_RESTITUTION) / 2
      local ball_way, cue_way = { -given * nx, -given * ny }, { dx + given * nx, dy + given * ny }
      return { path = path, ball = ball, ball_way = ball_way, cue_way = cue_way }
    end
    local kept = closing * (1 + CUSHION_RATIO)
    angle = math.atan2(dy + kept * ny, dx + kept * nx)
    x, y, left = x + LIFT_OFF * nx, y + LIFT_OFF * ny, left - distance
  end
  return { path = path }
end

---@param x number
---@param y number
---@param way number[]
---@param color Color
local function onward(x, y, way, color)
  draw.line(x, y, x + ONWARD * way[1], y + ONWARD * way[2], color, 1.5)
end

---@param cue Body
---@param angle number
---@param power number From 0 to 1: how far the cue is drawn back.
local function draw_cue(cue, angle, power)
  local dx, dy, gap = math.cos(angle), math.sin(angle), RADIUS + 0.015 + 0.22 * power
  local function edge(behind, side)
    local half = side * (0.005 + 0.007 * behind)
    return cue.x - (gap + behind) * dx - half * dy, cue.y - (gap + behind) * dy + half * dx
  end
  for _, part in ipairs(CUE) do
    local x1, y1 = edge(part[1], 1)
    local x2, y2 = edge(part[2], 1)
    local x3, y3 = edge(part[2], -1)
    draw.polygon({ x1, y1, x2, y2, x3, y3, edge(part[1], -1) }, part[3])
  end
end

---@param cue Body
---@param angle number
---@param power number
function aim.draw(cue, angle, power)
  local forecast = aim.forecast(cue, angle)
  local path, ball, faint = forecast.path, forecast.ball, palette.fade(palette.text, 0.55)
  local x, y = path[#path - 1], path[#path]
  draw.ground()
  draw.path(path, faint, 1.5)
  draw.world()
  draw.ring(x, y, RADIUS, palette.text, 1)
  if ball then
    onward(x, y, forecast.cue_way, faint)
    onward(ball.x, ball.y, forecast.ball_way, palette.yellow)
  end
  draw_cue(cue, angle, power)
end

return aim
