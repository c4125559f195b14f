-- Bodies in rows, each set off in its own direction: how the gas and the heap begin.

local arena = require("lib/arena")
local palette = require("lib/palette")

local GOLDEN_ANGLE = 2.399963229728653
local COLORS = { palette.cyan, palette.blue, palette.violet } -- light to heavy

local lattice = {}

---Spawns the body numbered `i`, from 0, in the middle of a square cell.
---@param spec BodySpec What all the bodies share. It is changed, and can be used again.
---@param i integer
---@param cell { x: number, y: number, size: number }
---@param speed number
---@param scale? number How many times as wide as a body of one metre it is.
function lattice.spawn(spec, i, cell, speed, scale)
  scale = scale or 1
  if spec.length then
    spec.length, spec.width, spec.height = scale, scale, scale
  else
    spec.radius = scale / 2
  end
  spec.x, spec.y = cell.x + cell.size / 2, cell.y + cell.size / 2
  spec.vx, spec.vy = speed * math.cos(i * GOLDEN_ANGLE), speed * math.sin(i * GOLDEN_ANGLE)
  spec.mass, spec.color = (1 + i % 3) * scale * scale, COLORS[1 + i % 3]
  world.spawn(spec)
end

---Fills a square row by row, and returns its side.
---@param spec BodySpec
---@param count integer
---@param spacing number
---@param speed number
---@param moving? integer How many of the bodies move, if not all.
---@return number
function lattice.fill(spec, count, spacing, speed, moving)
  local across = math.max(1, math.ceil(math.sqrt(count)))
  local cell = { x = 0, y = 0, size = spacing }
  for i = 0, count - 1 do
    cell.x, cell.y = spacing * (i % across), spacing * math.floor(i / across)
    lattice.spawn(spec, i, cell, i < (moving or count) and speed or 0)
  end
  return spacing * across
end

---Builds walls round a rectangle with a corner at the origin, and returns its outline.
---@param width number
---@param height number
---@param pieces? integer How many walls make each side.
---@return number[]
function lattice.enclose(width, height, pieces)
  local corners, points = { 0, 0, width, 0, width, height, 0, height }, {}
  pieces = pieces or 1
  for i = 1, #corners, 2 do
    local after = (i + 1) % #corners + 1
    for piece = 0, pieces - 1 do
      for axis = 0, 1 do
        local from, to = corners[i + axis], corners[after + axis]
        table.insert(points, from + (to - from) * piece / pieces)
      end
    end
  end
  arena.fence(points)
  return corners
end

return lattice
