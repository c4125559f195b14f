-- Things that lean or hang on each other, seen from the side: gravity pulls down the screen.
-- These are the benchmarks of lasting contact and of joints.

local arena = require("lib/arena")
local classic = require("lib/stacks/classic")
local jointed = require("lib/stacks/jointed")
local palette = require("lib/palette")

local ROWS = 25 -- of a bin or a mixer, so that more bodies make a wider one
local COLORS = { palette.cyan, palette.blue, palette.violet }
local DEAD = { { "bounce", restitution = 0, friction = 0.6 } }
local DULL = { { "bounce", restitution = 0.2, friction = 0.3 } }

-- stylua: ignore
local LAYOUTS = {
  "pyramid", "bin", "mixer", "net", "chain", "span", "bridge", "crossing", "convoy", "ragdolls",
  "tumbler", "joint_grid", "many_pyramids", "smash", "spinner",
}

---@type Scene
local stacks = {
  about = "Crates that stand, nets that hang and bridges that bear",
  category = "benchmark",
  params = {
    layout = { default = "pyramid", choices = LAYOUTS },
    size = { default = 16, min = 1, max = 1000, step = 1, about = "Bodies in the longest row" },
    link = { default = 0.5, min = 0.25, max = 5, unit = "m", about = "Of a chain" },
    weight = { default = 1000, min = 1, max = 1e6, about = "The mass of a chain's last ball" },
    friction = { default = 0, min = 0, max = 1000, unit = "N m", about = "In a bridge's hinges" },
  },
}

---@param width number
---@param height number
---@return number[] outline
local function room(width, height)
  local outline = { 0, 0, width, 0, width, height, 0, height }
  arena.fence(outline)
  return outline
end

---@param x number
---@param y number
---@param row integer
local function crate(x, y, row)
  local color = COLORS[1 + row % 3]
  world.spawn({ length = 1, x = x, y = y, look = "crate", color = color, responses = DEAD })
end

---Each builds a layout, and returns the outline of its floor.
---@type table<string, fun(size: integer, self: table): number[]>
local layouts = {}

function layouts.pyramid(size)
  for row = 0, size - 1 do
    for i = 0, size - 1 - row do
      crate(5.5 + i + row / 2, 0.5 + row, row)
    end
  end
  return room(size + 10, size + 5)
end

function layouts.bin(size)
  for i = 0, size * ROWS - 1 do
    local row = math.floor(i / size)
    crate(1.5 + 1.5 * (i % size) + 0.3 * (row % 3), 1 + 1.5 * row, row)
  end
  return room(1.5 * size + 2, 40)
end

function layouts.mixer(size)
  for i = 0, size * ROWS - 1 do
    local row = math.floor(i / size)
    local x, y = 0.7 + 0.75 * (i % size) + 0.1 * (row % 3), 11 + 0.75 * row
    world.spawn({ radius = 0.3, x = x, y = y, color = COLORS[1 + row % 3], responses = DULL })
  end
  for i = 0, math.floor(size / 40) - 1 do
    local x = 15.5 + 30 * i
    world.spawn({
      length = 16,
      x = x,
      y = 9.5,
      spin = 1,
      mass = math.huge,
      look = "plain",
      responses = DULL,
    })
  end
  return room(0.75 * size + 1, 31)
end

function layouts.net(size)
  local knots = {}
  for i = 0, size * size - 1 do
    local column, row = i % size, math.floor(i / size)
    knots[i] =
      world.spawn({ radius = 0.2, x = column, y = -row, color = palette.cyan, responses = DEAD })
    if column > 0 then
      world.add_joint({ kind = "rod", a = knots[i], b = knots[i - 1] })
    end
    if row > 0 then
      world.add_joint({ kind = "rod", a = knots[i], b = knots[i - size] })
    end
  end
  for _, corner in ipairs({ 0, size - 1 }) do
    world.add_joint({ kind = "hinge", a = knots[corner], x = corner, y = 0 })
  end
  return { -5, 5, size + 4, 5, size + 4, -1.3 * size, -5, -1.3 * size }
end

function layouts.chain(size, self)
  local last = nil
  for i = 1, size do
    local mass = i == size and self.weight or 1
    local ball = world.spawn({ radius = 0.1, x = self.link * i, mass = mass, responses = DEAD })
    world.add_joint({ kind = "rod", a = ball, b = last, bx = self.link * (i - 1), by = 0 })
    last = ball
  end
  local reach = self.link * size + 1
  return { -reach, 1, reach, 1, reach, -reach, -reach, -reach }
end

function stacks.setup(self)
  world.add_field("downward")
  local build = layouts[self.layout] or jointed[self.layout] or classic[self.layout]
  self.outline = build(self.size, self)
  world.add_rule("pause")
end

function stacks.draw(self)
  local outline = self.outline
  draw.camera({ x1 = outline[1], y1 = outline[2], x2 = outline[5], y2 = outline[6] })
  arena.draw(outline)
end

return stacks
