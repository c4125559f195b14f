-- Layouts of the `stacks` scene that are machines. Each returns the outline of its floor.

local palette = require("lib/palette")

local DEAD = { { "bounce", restitution = 0, friction = 0.6 } }

---@type table<string, fun(size: integer, self: table): number[]>
local layouts = {}

---@param spec BodySpec
---@return Body
local function part(spec)
  spec.responses = DEAD
  return world.spawn(spec)
end

---Hinged end to end from the origin along x, and to the world at both ends.
---@param count integer
---@param mass number Of each.
---@param friction number In each hinge, in N m.
---@return number[] outline
local function planks(count, mass, friction)
  local last = nil
  for i = 0, count - 1 do
    local plank =
      part({ x = i + 0.5, length = 1, width = 0.25, mass = mass, color = palette.orange })
    world.add_joint({ kind = "hinge", a = plank, b = last, x = i, y = 0, torque = friction })
    last = plank
  end
  world.add_joint({ kind = "hinge", a = last, x = count, y = 0, torque = friction })
  return { -1, 8, count + 1, 8, count + 1, -8, -1, -8 }
end

---It drives along +x at 2 m/s.
---@param x number
---@param mass number
local function car(x, mass)
  local body = part({ x = x, y = 1.3, length = 3, width = 0.6, mass = mass, look = "plain" })
  for side = -1, 1, 2 do
    local wheel = part({ x = x + 1.2 * side, y = 0.7, mass = 20, color = palette.dim })
    world.add_joint({ kind = "hinge", a = wheel, b = body, speed = -4, torque = 2 * mass })
  end
end

function layouts.span(size, self)
  return planks(size, 5, self.friction)
end

function layouts.bridge(size, self)
  for i = 0, 4 do
    part({ x = size / 2 - 6 + 3 * i, y = 2 + i, mass = 15, color = palette.cyan })
  end
  return planks(size, 5, self.friction)
end

function layouts.crossing(size, self)
  car(6, 1500)
  return planks(size, 20, self.friction)
end

function layouts.convoy(size)
  local ground, far = {}, 8 * size + 40
  for x = -10, far, 2 do
    table.insert(ground, x)
    table.insert(ground, 0.1 * math.sin(0.55 * x) - 0.1)
  end
  world.add_wall({ points = ground })
  for i = 0, size - 1 do
    car(8 * i, 400)
  end
  return { -10, 8, far, 8, far, -4, -10, -4 }
end

---Ten boxes, with its hips at `x, y`.
---@param x number
---@param y number
---@param vx number
---@param color Color
local function ragdoll(x, y, vx, color)
  local function box(dx, dy, length, width, mass)
    local spec = { x = x + dx, y = y + dy, length = length, width = width, mass = mass, vx = vx }
    spec.look, spec.color = "plain", color
    return part(spec)
  end
  local function join(limb, to, dx, dy)
    world.add_joint({ kind = "hinge", a = limb, b = to, x = x + dx, y = y + dy, min = -1, max = 1 })
    return limb
  end
  local trunk = box(0, 0.3, 0.35, 0.6, 30)
  join(box(0, 0.74, 0.22, 0.24, 5), trunk, 0, 0.61)
  for side = -1, 1, 2 do
    local arm = join(box(0.33 * side, 0.5, 0.3, 0.1, 2), trunk, 0.18 * side, 0.5)
    join(box(0.63 * side, 0.5, 0.3, 0.08, 1.5), arm, 0.48 * side, 0.5)
    local thigh = join(box(0.1 * side, -0.22, 0.14, 0.44, 8), trunk, 0.1 * side, 0)
    join(box(0.1 * side, -0.66, 0.11, 0.44, 4), thigh, 0.1 * side, -0.44)
  end
end

function layouts.ragdolls(size)
  local colors, top = { palette.cyan, palette.pink, palette.yellow, palette.green }, size + 4
  world.add_wall({ points = { -3, top, -3, 0, 3, 0, 3, top } })
  for i = 0, size - 1 do
    local x, y = 1.8 * (i % 3 - 1) + 0.1 * (0.618 * i % 1), 1.2 + 2.2 * math.floor(i / 3)
    ragdoll(x, y, math.sin(i), colors[1 + i % 4])
  end
  return { -3, 0, 3, 0, 3, top, -3, top }
end

return layouts
