-- Balls and pads strewn round a track.

local balls = require("lib/balls")

-- The start and the grid are kept clear: this share of the lap on each side of the line.
local CLEAR = 0.08
-- Places tried for each pad. The straightest wins, since nothing steers in the air.
local TRIES = 12

local clutter = {}

---A random distance within the nth of `count` equal stretches of the lap.
---@param index integer
---@param count integer
local function somewhere(index, count)
  return world.track.length * math.lerp(CLEAR, 1 - CLEAR, (index - math.random()) / count)
end

---How much the road turns in a stretch.
---@param from number
---@param length number
local function winding(from, length)
  local total = 0
  for i = -2, 10 do
    local _, _, _, curvature = world.track.sample(from + length * i / 10)
    total = total + math.abs(curvature)
  end
  return total
end

---@param count integer
---@param scale number
function clutter.balls(count, scale)
  for i = 1, count do
    local ball, distance = balls.random(0.8 * scale, 25 * scale ^ 3), somewhere(i, count)
    local _, _, _, _, left, right = world.track.sample(distance)
    ball.x, ball.y = world.track.point(distance, 0.7 * math.lerp(-right, left, math.random()))
    if world.is_free(ball.x, ball.y, ball.radius) then
      world.spawn(ball)
    end
  end
end

---Jumps and boosts in turn, to one side so that they can be taken or left.
---@param count integer
---@param scale number
function clutter.pads(count, scale)
  for i = 1, count do
    local best, least = 0, math.huge
    for _ = 1, TRIES do
      local distance = somewhere(i, count)
      local turns = winding(distance, 100 * scale)
      if turns < least then
        best, least = distance, turns
      end
    end
    local _, _, _, _, left, right = world.track.sample(best)
    local x, y = world.track.point(best, 0.5 * (math.random(2) == 1 and left or -right))
    local script = i % 2 == 1 and { "jump", speed = 5 * math.sqrt(scale) } or "boost"
    local radius = math.min(2.5 * scale, (left + right) / 6)
    world.add_pad({ script = script, x = x, y = y, radius = radius })
  end
end

return clutter
