-- The walls that scripts have put on the road. The track does not know of them, so they are found
-- here, and the side on which to pass each is chosen once.

-- More points than this would overspend a tick.
local MOST_POINTS = 3000
-- Points less than this many car lengths apart along the road are one obstacle.
local TOGETHER = 1.5

local obstacles = {}

---@class Obstacle
---@field x number The middle of a circle that holds it.
---@field y number
---@field radius number
---@field points { x: number, y: number, distance: number, offset: number }[]
---@field gap number The offset at which it is passed.
---@field way number[] The direction of the road there.

---Text that changes whenever those walls do. It is empty if there are none.
---@return string
function obstacles.signature()
  local walls, sum = world.walls({ track = false }), 0
  for _, wall in ipairs(walls) do
    sum = sum + wall.x1 + 2 * wall.y1 + 3 * wall.x2 + 5 * wall.y2
  end
  return walls[1] and #walls .. " " .. sum or ""
end

---Points along the walls, where those are on the road, in order of distance.
---@param car Limits
local function points_on_the_road(car)
  local points, tried = {}, 0
  for _, wall in ipairs(world.walls({ track = false })) do
    local count =
      math.ceil(math.sqrt((wall.x2 - wall.x1) ^ 2 + (wall.y2 - wall.y1) ^ 2) / car.width * 2)
    for step = 0, math.min(count, MOST_POINTS - tried) do
      local x, y =
        math.lerp(wall.x1, wall.x2, step / count), math.lerp(wall.y1, wall.y2, step / count)
      local distance, offset, left, right = world.track.locate(x, y)
      tried = tried + 1
      if offset < left and -offset < right then
        table.insert(points, { x = x, y = y, distance = distance, offset = offset })
      end
    end
  end
  table.sort(points, function(a, b)
    return a.distance < b.distance
  end)
  return points
end

---@param points { x: number, y: number, distance: number, offset: number }[]
---@return Obstacle
local function obstacle_of(points)
  local middle, radius = points[math.ceil(#points / 2)], 0
  local _, _, heading, _, left, right = world.track.sample(middle.distance)
  local offsets = { left, -right }
  for _, point in ipairs(points) do
    table.insert(offsets, point.offset)
    radius = math.max(radius, math.sqrt((point.x - middle.x) ^ 2 + (point.y - middle.y) ^ 2))
  end
  table.sort(offsets)
  local widest = 2
  for i = 3, #offsets do
    widest = offsets[i] - offsets[i - 1] > offsets[widest] - offsets[widest - 1] and i or widest
  end
  local gap, way =
    (offsets[widest] + offsets[widest - 1]) / 2, { math.cos(heading), math.sin(heading) }
  return { x = middle.x, y = middle.y, radius = radius, points = points, gap = gap, way = way }
end

---@param car Limits
---@return Obstacle[]
function obstacles.find(car)
  local found, group = {}, {}
  local points = points_on_the_road(car)
  for i, point in ipairs(points) do
    table.insert(group, point)
    if i == #points or points[i + 1].distance - point.distance > TOGETHER * car.length then
      table.insert(found, obstacle_of(group))
      group = {}
    end
  end
  return found
end

---Narrows the `left` and `right` that `track.room` gave for the same arguments, to miss obstacles.
---@param found Obstacle[]
---@param x number
---@param y number
---@param heading number
---@param length number
---@param left number
---@param right number
---@return number left, number right
function obstacles.room(found, x, y, heading, length, left, right)
  local cos, sin = math.cos(heading), math.sin(heading)
  for _, obstacle in ipairs(found) do
    local reach = obstacle.radius + length + math.max(left, right)
    -- A stretch that runs past it the other way has nothing to do with it.
    local is_near = (obstacle.x - x) ^ 2 + (obstacle.y - y) ^ 2 < reach * reach
      and obstacle.way[1] * cos + obstacle.way[2] * sin > 0
    for _, point in ipairs(is_near and obstacle.points or {}) do
      local along, aside =
        (point.x - x) * cos + (point.y - y) * sin, (point.y - y) * cos - (point.x - x) * sin
      if math.abs(along) < length and point.offset > obstacle.gap then
        left = math.min(left, aside)
      elseif math.abs(along) < length then
        right = math.min(right, -aside)
      end
    end
  end
  return left, right
end

return obstacles
