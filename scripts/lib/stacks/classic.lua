-- Layouts of the `stacks` scene with the measurements of Box2D's own benchmarks. Each returns the
-- outline of its floor.

local palette = require("lib/palette")

local DEAD = { { "bounce", restitution = 0, friction = 0.6 } }
local SLICK = { { "bounce", restitution = 0.1, friction = 0.1 } }
local COLORS = { palette.cyan, palette.blue, palette.violet }

---@type table<string, fun(size: integer, self: table): number[]>
local layouts = {}

---A square that weighs 1 kg for each square metre.
---@param x number
---@param y number
---@param side number
---@param row integer
local function square(x, y, side, row)
  local spec = { x = x, y = y, length = side, width = side, mass = side * side, responses = DEAD }
  spec.color = COLORS[1 + row % 3]
  world.spawn(spec)
end

function layouts.tumbler(size)
  local sides = {}
  for i = 1, 4 do
    local angle = i * math.pi / 2
    local x, y = 10 * math.cos(angle), 10 * math.sin(angle)
    sides[i] = { x = x, y = y, angle = angle, length = 1, width = 20 }
  end
  local drum = world.spawn({ shapes = sides, mass = 4000, color = palette.dim, responses = DEAD })
  world.add_joint({ kind = "hinge", a = drum, speed = math.rad(25), torque = 1e8 })
  for i = 0, size * size - 1 do
    local row = math.floor(i / size)
    square(0.4 * (i % size - size / 2), 0.4 * (row - size / 2), 0.25, row)
  end
  return { -15, -15, 15, -15, 15, 15, -15, 15 }
end

function layouts.joint_grid(size)
  local knots = {}
  for i = 0, size * size - 1 do
    local column, row = i % size, math.floor(i / size)
    local held = row == 0 and math.abs(column - math.floor(size / 2)) <= 3
    local spec = { x = column, y = -row, radius = 0.4, mass = held and math.huge or 0.5 }
    spec.group, spec.ignores, spec.color = "knots", "knots", palette.cyan
    knots[i] = world.spawn(spec)
    if column > 0 then
      world.add_joint({ kind = "hinge", a = knots[i], b = knots[i - 1], x = column - 0.5 })
    end
    if row > 0 then
      world.add_joint({ kind = "hinge", a = knots[i], b = knots[i - size], y = 0.5 - row })
    end
  end
  return { -5, 5, size + 4, 5, size + 4, -1.3 * size, -5, -1.3 * size }
end

function layouts.many_pyramids(size)
  for shelf = 0, size - 1 do
    world.add_wall({ x1 = 0, y1 = 11 * shelf, x2 = 11 * size, y2 = 11 * shelf })
    for place = 0, size - 1 do
      for row = 0, 9 do
        for i = 0, 9 - row do
          square(11 * place + 1 + i + row / 2, 11 * shelf + 0.5 + row, 1, row)
        end
      end
    end
  end
  return { 0, 0, 11 * size, 0, 11 * size, 11 * size, 0, 11 * size }
end

function layouts.smash(size)
  world.remove_field("downward")
  world.spawn({ x = -20, vx = 40, length = 8, width = 8, mass = 512, responses = DEAD })
  local rows = math.ceil(size * 2 / 3)
  for i = 0, size * rows - 1 do
    local row = math.floor(i / size)
    square(30 + 0.4 * (i % size), 0.4 * (row - rows / 2), 0.4, row)
  end
  return { -30, -50, 130, -50, 130, 50, -30, 50 }
end

-- It has `size` rows of 46.
function layouts.spinner(size)
  local ring = {}
  for degrees = 0, 359 do
    table.insert(ring, 40 * math.cos(math.rad(degrees)))
    table.insert(ring, 32 + 40 * math.sin(math.rad(degrees)))
  end
  world.add_wall({ points = ring, closed = true })
  -- Box2D's bar is 40 m long, and dips into the ring. Here that would jam it.
  local outline = { -0.4, -19, 0.4, -19, 0.4, 19, -0.4, 19 }
  local bar = world.spawn({ y = 12, points = outline, radius = 0.2, mass = 48, responses = SLICK })
  world.add_joint({ kind = "hinge", a = bar, speed = 5, torque = 40000 })
  for i = 0, 46 * size - 1 do
    local spec = ({
      { points = { -0.25, 0, 0.25, 0 }, radius = 0.25, mass = 0.112 },
      { radius = 0.35, mass = 0.096 },
      { length = 0.7, width = 0.7, mass = 0.123 },
    })[1 + i % 3]
    -- The bar starts between the two middle columns.
    local x = i % 46 - 22.5
    spec.x, spec.y = x + 0.6 * math.sign(x), 2 + math.floor(i / 46)
    spec.color, spec.responses = COLORS[1 + i % 3], SLICK
    world.spawn(spec)
  end
  return { -41, -9, 41, -9, 41, 73, -41, 73 }
end

return layouts
