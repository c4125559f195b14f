-- Arrows on the road ahead of the player. At speed a corner must be braked for before it comes
-- into view, so they turn from white through yellow to red as that moment nears.

local car = require("lib/car")
local palette = require("lib/palette")

local ARROWS, SAMPLES = 7, 30
-- A good line through a corner is this much wider than the centre line.
local LINE_WIDENING = 1.5

local guide = {}

---The share of its grip that a body needs, from now on, to slow for the worst corner ahead.
---@param body Body
---@param distance number
local function braking_needed(body, distance)
  local squared, needed = car.speed(body) ^ 2, 0
  for i = 1, SAMPLES do
    local ahead = (squared / body.grip + body.length) * i / SAMPLES
    local _, _, _, curvature = world.track.sample(distance + ahead)
    local allowed = LINE_WIDENING * body.grip / math.abs(curvature)
    needed = math.max(needed, (squared - allowed) / (2 * ahead * body.grip))
  end
  return needed
end

---@param body Body
---@param distance number Its place along the lap.
function guide.draw(body, distance)
  local needed, spacing = braking_needed(body, distance), world.track.width * 0.6
  local color = needed > 0.7 and palette.red or needed > 0.5 and palette.yellow or palette.text
  local strength, size = needed > 0.5 and 0.9 or 0.25, spacing / 7
  draw.ground()
  for i = 2, ARROWS + 1 do
    local at = (math.floor(distance / spacing) + i) * spacing
    local x1, y1 = world.track.point(at - size, size)
    local x2, y2 = world.track.point(at)
    local x3, y3 = world.track.point(at - size, -size)
    local fade = math.sin(math.pi * ((at - distance) / spacing - 1) / ARROWS)
    draw.path({ x1, y1, x2, y2, x3, y3 }, palette.fade(color, strength * fade), 3)
  end
end

return guide
