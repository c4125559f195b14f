-- How far it is to the cup from anywhere on a hole, going round the walls.

-- In metres: the spacing of the grid, and the longest path that is searched.
local SPACING, FURTHEST = 1, 60

---@alias Way { x: number, y: number, left: number }[] Points, nearest to the cup first.

local way = {}

---@param from { x: number, y: number }
---@param to { x: number, y: number }
---@return number distance Infinite if a wall is between them.
local function straight(from, to)
  local dx, dy = to.x - from.x, to.y - from.y
  local length = math.sqrt(dx * dx + dy * dy)
  local wall = world.raycast(from.x, from.y, math.atan2(dy, dx), length, { bodies = false })
  return wall and math.huge or length
end

---@return Way
function way.to_cup()
  local points, seen = {}, {}
  for _, pad in ipairs(world.pads()) do
    if pad.script == "cup" then
      table.insert(points, { x = pad.x, y = pad.y, left = 0 })
    end
  end
  for _, from in ipairs(points) do
    for turn = 0, from.left < FURTHEST and #points < 2000 and 3 or -1 do
      local dx, dy = math.cos(turn * math.pi / 2), math.sin(turn * math.pi / 2)
      local to =
        { x = from.x + SPACING * dx, y = from.y + SPACING * dy, left = from.left + SPACING }
      local key = math.round(to.x * 10) + 1e5 * math.round(to.y * 10)
      if not seen[key] and straight(from, to) < math.huge then
        seen[key] = true
        table.insert(points, to)
      end
    end
  end
  return points
end

---The point nearest to the cup that `ball` has a clear line to, and how far that is.
---@param points Way
---@param ball Body
local function target(points, ball)
  local at = { x = ball.x, y = ball.y }
  for _, point in ipairs(points) do
    local distance = straight(at, point)
    if distance < math.huge then
      return point, distance
    end
  end
  return { x = at.x, y = at.y, left = FURTHEST }, 0
end

---@param points Way
---@param ball Body
---@return number metres
function way.left(points, ball)
  local point, distance = target(points, ball)
  return point.left + distance
end

---@param points Way
---@param ball Body
---@return number angle
function way.heading(points, ball)
  local point = target(points, ball)
  return math.atan2(point.y - ball.y, point.x - ball.x)
end

return way
