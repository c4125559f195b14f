-- A closed line of points for a driver to follow.

local shape = require("lib/optimove/shape")

local MOST_POINTS = 20000
-- A line is taken to be for this track if so many of its points, spread round it, are on the road.
local CHECKS = 50

local route = {}

---@class Route: Shape
---@field track string The id of the track that it is for.

---@param x number[]
---@param y number[]
local function fits_track(x, y)
  for check = 1, #x >= 3 and CHECKS or 0 do
    local i = math.ceil(check / CHECKS * #x)
    local _, offset, left, right = world.track.locate(x[i], y[i])
    if offset > left or offset < -right then
      return false
    end
  end
  return #x >= 3
end

---The line of a data file, if that is on the road, and else the centre line.
---@param rows table[] With the columns `x` and `y`, or `x_m` and `y_m`, or else the first two.
---@param spacing number Points closer than this are skipped.
---@return Route
function route.read(rows, spacing)
  local x, y, track = {}, {}, world.track
  for _, row in ipairs(rows) do
    local px, py = row.x or row.x_m or row[1], row.y or row.y_m or row[2]
    local function is_apart(i)
      return (px - x[i]) ^ 2 + (py - y[i]) ^ 2 >= (spacing / 2) ^ 2
    end
    if #x == 0 or is_apart(#x) and is_apart(1) then
      table.insert(x, px)
      table.insert(y, py)
    end
  end
  if not fits_track(x, y) then
    local count = math.clamp(math.ceil(track.length / spacing), 3, MOST_POINTS)
    x, y = {}, {}
    for i = 1, count do
      x[i], y[i] = track.point(track.length * (i - 1) / count)
    end
  end
  local line = shape.measure(x, y) --[[@as Route]]
  line.track, line.curvature = track.id, shape.smooth(line.curvature)
  return line
end

---The point nearest to `x, y`. Given the last one, it only goes on from there.
---@param line Route
---@param x number
---@param y number
---@param last? integer
---@return integer
function route.nearest(line, x, y, last)
  local best, least = last or 1, math.huge
  for step = 0, #line.x - 1 do
    local i = ((last or 1) + step - 1) % #line.x + 1
    local squared = (line.x[i] - x) ^ 2 + (line.y[i] - y) ^ 2
    if squared < least then
      best, least = i, squared
    elseif last then
      break
    end
  end
  return best
end

---Where the line, followed on from a point, leaves a circle.
---@param line Route
---@param i integer
---@param x number
---@param y number
---@param radius number
---@return number x
---@return number y
function route.leave_circle(line, i, x, y, radius)
  local before = math.sqrt((line.x[i] - x) ^ 2 + (line.y[i] - y) ^ 2)
  for _ = 1, #line.x do
    local j = i % #line.x + 1
    local after = math.sqrt((line.x[j] - x) ^ 2 + (line.y[j] - y) ^ 2)
    if after >= radius then
      local t = before < radius and (radius - before) / (after - before) or 0
      return math.lerp(line.x[i], line.x[j], t), math.lerp(line.y[i], line.y[j], t)
    end
    i, before = j, after
  end
  return line.x[i], line.y[i]
end

---The highest speed at a point from which a car can still slow down for every bend to come.
---@param line Route
---@param i integer
---@param top number
---@param cornering number In m/s², like `braking`.
---@param braking number
---@return number
function route.safe_speed(line, i, top, cornering, braking)
  local squared, shed = top * top, 0
  for _ = 1, #line.x do
    squared = math.min(squared, cornering / math.max(math.abs(line.curvature[i]), 1e-9) + shed)
    i, shed = i % #line.x + 1, shed + 2 * braking * line.step[i]
    if shed >= squared then
      break
    end
  end
  return math.sqrt(squared)
end

return route
