-- Finds its way to the nearest player, through any wall that is quicker to shoot than to go round.
-- With a clear shot it stops, and turns to aim.

local driving = require("lib/tanks/driving")
local field = require("lib/tanks/field")
local path = require("lib/path")

-- The seconds between two plans, and how near it must come to a cell to go on to the next.
local PLAN_EVERY, NEAR = 1.5, 0.3

---@type Controller
local hunter = {
  about = "An enemy's tank, in the scene tanks",
  params = {
    speed = { default = 2.6, min = 0, max = 12, unit = "m/s" },
    range = { default = 5, min = 0, max = 30, unit = "m", about = "From which it takes aim" },
  },
}

---@param body Body
---@return Body?, number distance
local function nearest_player(body)
  local nearest, least = nil, math.huge
  for _, player in ipairs(world.data.players or {}) do
    local tank = player.tank
    local distance = tank
      and tank.valid
      and math.sqrt((tank.x - body.x) ^ 2 + (tank.y - body.y) ^ 2)
    if distance and distance < least then
      nearest, least = tank, distance
    end
  end
  return nearest, least
end

---@param self Self
---@param body Body
---@param prey Body
local function plan(self, body, prey)
  local map = world.data.map
  local column, row = map:to_cell(body.x, body.y)
  local goal_column, goal_row = map:to_cell(prey.x, prey.y)
  local grid = field.grid()
  local cost = grid.cost
  -- A player may stand on a pond's bank, where no route leads.
  function grid.cost(x, y)
    return x == goal_column and y == goal_row and 1 or cost(x, y)
  end
  self.route, self.next = path.find(grid, column, row, goal_column, goal_row) or {}, 2
  self.plan_at = world.time + PLAN_EVERY * (0.5 + math.random())
end

function hunter.init(self)
  self.route, self.next, self.plan_at = {}, 2, 0
end

function hunter.update(self, body)
  local prey, distance = nearest_player(body)
  if not prey then
    return 0, 0, nil, 0
  end
  local x, y = prey.x - body.x, prey.y - body.y
  local ray = { radius = 0.2, ignores = { "shell", "pond" } }
  if distance < self.range then
    local _, seen = world.raycast(body.x, body.y, math.atan2(y, x), distance, ray)
    if seen == prey then
      return driving.toward(body, x, y, 0)
    end
  end
  if world.time >= self.plan_at then
    plan(self, body, prey)
  end
  local cell = self.route[self.next]
  if cell then
    x, y = world.data.map:to_world(cell.column, cell.row)
    x, y = x - body.x, y - body.y
  end
  distance = math.sqrt(x * x + y * y)
  self.next = distance < NEAR and self.next + 1 or self.next
  return driving.toward(body, x / NEAR, y / NEAR, self.speed)
end

return hunter
