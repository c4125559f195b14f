-- The separating-axis test for two boxes, spelt out so that the scene `hulls` can show it. The
-- host runs its own for real collisions.

local projection = {}

---@class Projection
---@field x number The axis, a unit vector.
---@field y number
---@field ranges number[][] The least and greatest extent of each box along it.
---@field gap number Negative where the ranges overlap.

---@param box Body
---@return number[][]
function projection.corners(box)
  local cos, sin, corners = math.cos(box.angle), math.sin(box.angle), {}
  for i, sign in ipairs({ { 1, 1 }, { 1, -1 }, { -1, -1 }, { -1, 1 } }) do
    local ahead, left = sign[1] * box.length / 2, sign[2] * box.width / 2
    corners[i] = { box.x + ahead * cos - left * sin, box.y + ahead * sin + left * cos }
  end
  return corners
end

---@param box Body
---@param x number
---@param y number
local function range(box, x, y)
  local least, greatest = math.huge, -math.huge
  for _, corner in ipairs(projection.corners(box)) do
    local along = corner[1] * x + corner[2] * y
    least, greatest = math.min(least, along), math.max(greatest, along)
  end
  return { least, greatest }
end

---Both boxes, seen along the length and the width of each.
---@param a Body
---@param b Body
---@return Projection[] axes
---@return number gap The widest. The boxes touch unless it is positive.
function projection.compare(a, b)
  local axes, widest = {}, -math.huge
  for i, angle in ipairs({ a.angle, a.angle - math.pi / 2, b.angle, b.angle - math.pi / 2 }) do
    local x, y = math.cos(angle), math.sin(angle)
    local first, second = range(a, x, y), range(b, x, y)
    local gap = math.max(second[1] - first[2], first[1] - second[2])
    axes[i] = { x = x, y = y, ranges = { first, second }, gap = gap }
    widest = math.max(widest, gap)
  end
  return axes, widest
end

return projection
