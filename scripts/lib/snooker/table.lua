-- A full-size snooker table, centred on the origin with baulk to the left.

local HALF_LENGTH, HALF_WIDTH = 3.569 / 2, 1.778 / 2
local BAULK, D_RADIUS = -HALF_LENGTH + 0.737, 0.292
local CUSHION, RAIL = 0.045, 0.075
local POCKET_RADIUS, CORNER_SETBACK = 0.048, 0.018

-- The curve at a cushion's end, from nose to throat: how far each point is from the pocket along
-- the cushion, and how far behind the cushion's face.
local CORNER_JAW = { { 0.085, 0 }, { 0.066, 0.004 }, { 0.05, 0.014 }, { 0.019, CUSHION } }
local MIDDLE_JAW = { { 0.085, 0 }, { 0.066, 0.005 }, { 0.054, 0.018 }, { 0.047, CUSHION } }

local CLOTH, SHADE, RUBBER, CHALK = "#1c7a48", "#186c3f", "#125a34", "#ffffff66"
local WOOD, WOOD_EDGE, BRASS, HOLE = "#5a3220", "#3a1f14", "#c9a55a", "#07090c"
local UNSEEN = "#00000000"

---The outline of the cushion from one pocket to the next, going anticlockwise.
---@param from number[]
---@param to number[]
---@return number[] points
local function cushion(from, to)
  local dx, dy = math.sign(to[1] - from[1]), math.sign(to[2] - from[2])
  local points = {}
  for i = #CORNER_JAW, 1, -1 do
    local along, behind = table.unpack((from[1] == 0 and MIDDLE_JAW or CORNER_JAW)[i])
    table.insert(points, from[1] + along * dx + behind * dy)
    table.insert(points, from[2] + along * dy - behind * dx)
  end
  for i = 1, #CORNER_JAW do
    local along, behind = table.unpack((to[1] == 0 and MIDDLE_JAW or CORNER_JAW)[i])
    table.insert(points, to[1] - along * dx + behind * dy)
    table.insert(points, to[2] - along * dy - behind * dx)
  end
  return points
end

local layout = {
  HALF_LENGTH = HALF_LENGTH,
  HALF_WIDTH = HALF_WIDTH,
  BAULK = BAULK,
  D_RADIUS = D_RADIUS,
  POCKET_RADIUS = POCKET_RADIUS,
  BALL_RADIUS = 0.02625,
  BALL_RESTITUTION = 0.95,
  BALL_FRICTION = 0.05,
  CUSHION_RESTITUTION = 0.85,
  CUSHION_FRICTION = 0.2,
  ROLLING = 0.013,
  spots = {
    yellow = { BAULK, -D_RADIUS },
    green = { BAULK, D_RADIUS },
    brown = { BAULK, 0 },
    blue = { 0, 0 },
    pink = { HALF_LENGTH / 2, 0 },
    black = { HALF_LENGTH - 0.324, 0 },
  },
  cushions = {},
  pockets = {},
  -- Where to aim for each pocket.
  mouths = {},
}

local SIGNS = { { -1, -1 }, { 0, -1 }, { 1, -1 }, { 1, 1 }, { 0, 1 }, { -1, 1 } }
for i, sign in ipairs(SIGNS) do
  local after = SIGNS[i % #SIGNS + 1]
  local x, y = sign[1] * HALF_LENGTH, sign[2] * HALF_WIDTH
  local setback = x == 0 and POCKET_RADIUS or CORNER_SETBACK
  layout.pockets[i] = { x + sign[1] * setback, y + sign[2] * setback }
  local inset = x == 0 and 0 or 0.02
  layout.mouths[i] = { x - sign[1] * inset, y - sign[2] * inset }
  layout.cushions[i] = cushion({ x, y }, { after[1] * HALF_LENGTH, after[2] * HALF_WIDTH })
end

function layout.build()
  local rubber =
    { "billiard", restitution = layout.CUSHION_RESTITUTION, friction = layout.CUSHION_FRICTION }
  for _, points in ipairs(layout.cushions) do
    for i = 1, #points - 2, 2 do
      local x1, y1, x2, y2 = table.unpack(points, i, i + 3)
      world.add_wall({ x1 = x1, y1 = y1, x2 = x2, y2 = y2, color = UNSEEN, responses = { rubber } })
    end
  end
  for _, at in ipairs(layout.pockets) do
    world.add_pad({ script = "pocket", x = at[1], y = at[2], radius = POCKET_RADIUS, color = HOLE })
  end
end

---The point of the D that is nearest to a given one.
---@param x number
---@param y number
function layout.within_d(x, y)
  local dx = math.min(x - BAULK, 0)
  local scale = D_RADIUS / math.max(D_RADIUS, math.sqrt(dx * dx + y * y))
  return BAULK + dx * scale, y * scale
end

---@param margin number How far it reaches beyond the faces of the cushions.
---@param color Color
---@param corner number
local function slab(margin, color, corner)
  local x, y = HALF_LENGTH + margin, HALF_WIDTH + margin
  draw.rect(-x, -y, 2 * x, 2 * y, color, corner)
end

local function draw_markings()
  local d = {}
  for step = 0, 32 do
    table.insert(d, BAULK - D_RADIUS * math.sin(math.pi * step / 32))
    table.insert(d, D_RADIUS * math.cos(math.pi * step / 32))
  end
  draw.path(d, CHALK, 1)
  draw.line(BAULK, -HALF_WIDTH, BAULK, HALF_WIDTH, CHALK, 1)
  for _, spot in pairs(layout.spots) do
    draw.circle(spot[1], spot[2], 0.005, CHALK)
  end
end

function layout.draw()
  draw.ground()
  slab(CUSHION + RAIL + 0.008, WOOD_EDGE, 0.088)
  slab(CUSHION + RAIL, WOOD, 0.08)
  for _, at in ipairs(layout.pockets) do
    draw.circle(at[1], at[2], POCKET_RADIUS + 0.016, BRASS)
  end
  slab(CUSHION, SHADE, 0)
  slab(-0.012, CLOTH, 0.04)
  draw_markings()
  for i, at in ipairs(layout.pockets) do
    draw.polygon(layout.cushions[i], RUBBER)
    draw.circle(at[1], at[2], POCKET_RADIUS, HOLE)
  end
end

return layout
