-- A closed line through nodes, kept as arrays of numbers. Node `i` is followed by `i % n + 1`.

local shape = {}

---@class Shape
---@field x number[]
---@field y number[]
---@field step number[] The distance to the next node.
---@field curvature number[] Positive in a left turn.
---@field nx number[] The unit vector to the left.
---@field ny number[]

-- Keeps the sums finite where two nodes meet or the line doubles back.
local TINY = 1e-6

---@param x number[]
---@param y number[]
---@return Shape
function shape.measure(x, y)
  local n = #x
  local step, curvature = table.create(n, 0), table.create(n, 0)
  local nx, ny = table.create(n, 0), table.create(n, 0)
  local before = math.sqrt((x[1] - x[n]) ^ 2 + (y[1] - y[n]) ^ 2) + TINY
  local ax, ay = (x[1] - x[n]) / before, (y[1] - y[n]) / before
  for i = 1, n do
    local j = i < n and i + 1 or 1
    local bx, by = x[j] - x[i], y[j] - y[i]
    local after = math.sqrt(bx * bx + by * by) + TINY
    bx, by = bx / after, by / after
    local straightness = math.max(1 + ax * bx + ay * by, TINY)
    local scale = 1 / math.sqrt(2 * straightness)
    step[i] = after
    curvature[i] = 4 * (ax * by - ay * bx) / (straightness * (before + after))
    nx[i], ny[i] = -(ay + by) * scale, (ax + bx) * scale
    ax, ay, before = bx, by, after
  end
  return { x = x, y = y, step = step, curvature = curvature, nx = nx, ny = ny }
end

---The line with each node moved to its left by `offset[i]`.
---@param line Shape
---@param offset number[]
---@return Shape
function shape.shift(line, offset)
  local x, y, nx, ny = table.clone(line.x), table.clone(line.y), line.nx, line.ny
  for i = 1, #x do
    x[i], y[i] = x[i] + nx[i] * offset[i], y[i] + ny[i] * offset[i]
  end
  return shape.measure(x, y)
end

---Each value blended with its two neighbours.
---@param values number[]
---@return number[]
function shape.smooth(values)
  local n = #values
  local smooth, before = table.create(n, 0), values[n]
  for i = 1, n do
    smooth[i] = (before + 2 * values[i] + values[i < n and i + 1 or 1]) / 4
    before = values[i]
  end
  return smooth
end

---The same line with as many nodes, evenly spaced. Nodes crowd together or thin out as a line
---moves to the inside or the outside of a turn.
---@param line Shape
---@return Shape
---@return integer[] sources For each new node, the nearest old one.
function shape.respace(line)
  local n, step, length = #line.x, line.step, 0
  for i = 1, n do
    length = length + step[i]
  end
  local xs, ys, curvature = line.x, line.y, line.curvature
  local x, y, sources = table.create(n, 0), table.create(n, 0), table.create(n, 0)
  local i, along = 1, 0
  for node = 1, n do
    while along > step[i] and i < n do
      i, along = i + 1, along - step[i]
    end
    local j, t = i % n + 1, along / step[i]
    local dx, dy = xs[j] - xs[i], ys[j] - ys[i]
    -- On the arc and not the chord, or the new nodes would make the line rough.
    local bow = step[i] * t * (1 - t) * (curvature[i] * (2 - t) + curvature[j] * (1 + t)) / 6
    bow = math.clamp(bow, -0.25, 0.25)
    x[node], y[node] = xs[i] + dx * t + dy * bow, ys[i] + dy * t - dx * bow
    sources[node], along = t < 0.5 and i or j, along + length / n
  end
  return shape.measure(x, y), sources
end

return shape
