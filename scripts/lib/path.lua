-- The cheapest way across a grid or a map, by A*. Cells are numbered as a map's are, from 1 at the
-- top left. A step costs its length times the cost of the cell that it enters.
--
--   local cells = path.find(path.of_map(map, "walls"), column, row, goal_column, goal_row)
--   if cells and cells[2] then
--     local x, y = map:to_world(cells[2].column, cells[2].row)
--   end

---@class PathGrid
---@field width integer
---@field height integer
---@field cost fun(column: integer, row: integer): number|false|nil At least 1, if it can be entered.

---@class PathOptions
---@field diagonal? boolean With `false`, only along rows and columns. No corner is ever cut.
---@field most? integer It gives up after this many cells. Each costs about 150 steps.

-- The straight steps come first.
local ACROSS, DOWN = { 1, -1, 0, 0, 1, 1, -1, -1 }, { 0, 0, 1, -1, 1, -1, 1, -1 }
local DIAGONAL = math.sqrt(2)
-- Of two cells that look equally good, this makes the one nearer the goal come first.
local TIE_BREAK = 1 + 1e-9

local path = {}

---A grid from rows of text, in which `#` is a wall; or from rows of costs, in which `false` is.
---@param rows (string|(number|false)[])[]
---@return PathGrid
function path.grid(rows)
  local function cost(column, row)
    local line = rows[row]
    if type(line) == "string" then
      return line:sub(column, column) ~= "#" and 1
    end
    return line[column]
  end
  return { width = #rows[1], height = #rows, cost = cost }
end

---A grid in which the tiles of a layer are walls. It follows the map as that changes.
---@param map Map
---@param layer string
---@return PathGrid
function path.of_map(map, layer)
  local function cost(column, row)
    return not map:get(layer, column, row) and 1
  end
  return { width = map.width, height = map.height, cost = cost }
end

---Adds a cell to a binary heap, which keeps the least estimate first.
---@param cells integer[]
---@param estimates number[]
---@param cell integer
---@param estimate number
local function push(cells, estimates, cell, estimate)
  local at = #cells + 1
  while at > 1 and estimates[math.floor(at / 2)] > estimate do
    local parent = math.floor(at / 2)
    cells[at], estimates[at], at = cells[parent], estimates[parent], parent
  end
  cells[at], estimates[at] = cell, estimate
end

---@param cells integer[]
---@param estimates number[]
---@return integer
local function pop(cells, estimates)
  local first, count = cells[1], #cells - 1
  local cell, estimate, at = cells[count + 1], estimates[count + 1], 1
  while 2 * at <= count do
    local child = 2 * at < count and estimates[2 * at + 1] < estimates[2 * at] and 2 * at + 1
      or 2 * at
    if estimates[child] >= estimate then
      break
    end
    cells[at], estimates[at], at = cells[child], estimates[child], child
  end
  cells[at], estimates[at] = cell, estimate
  cells[count + 1], estimates[count + 1] = nil, nil
  return first
end

---The cells of the way, with both its ends, and what it costs; or nil if there is none.
---@param grid PathGrid
---@param column integer
---@param row integer
---@param goal_column integer
---@param goal_row integer
---@param options? PathOptions
---@return { column: integer, row: integer }[]?, number?
function path.find(grid, column, row, goal_column, goal_row, options)
  local width, height, costs = grid.width, grid.height, {}
  local diagonal = not (options and options.diagonal == false)
  local function is_inside(x, y)
    return x >= 1 and x <= width and y >= 1 and y <= height
  end
  local function cost(x, y)
    local cell = (y - 1) * width + x
    if not is_inside(x, y) then
      return false
    elseif costs[cell] == nil then
      costs[cell] = grid.cost(x, y) or false
    end
    return costs[cell]
  end
  local function least_left(x, y)
    local across, down = math.abs(goal_column - x), math.abs(goal_row - y)
    return across + down - (diagonal and (2 - DIAGONAL) * math.min(across, down) or 0)
  end
  if not (is_inside(column, row) and cost(goal_column, goal_row)) then
    return nil
  end

  local start, goal = (row - 1) * width + column, (goal_row - 1) * width + goal_column
  local open, estimates, spent, came_from, closed = { start }, { 0 }, { [start] = 0 }, {}, {}
  local left = options and options.most or math.huge
  while open[1] and not closed[goal] and left > 0 do
    local cell = pop(open, estimates)
    local x, y = (cell - 1) % width + 1, math.floor((cell - 1) / width) + 1
    for i = 1, closed[cell] and 0 or diagonal and 8 or 4 do
      local to_x, to_y, to = x + ACROSS[i], y + DOWN[i], cell + ACROSS[i] + DOWN[i] * width
      local step = not closed[to] and cost(to_x, to_y)
      if step and i > 4 then
        -- It brushes the cells to either side, so they must be no worse than the one it enters.
        local worst = math.max(cost(to_x, y) or math.huge, cost(x, to_y) or math.huge)
        step = worst <= step and DIAGONAL * step
      end
      if step and spent[cell] + step < (spent[to] or math.huge) then
        spent[to], came_from[to] = spent[cell] + step, cell
        push(open, estimates, to, spent[to] + TIE_BREAK * least_left(to_x, to_y))
      end
    end
    left, closed[cell] = closed[cell] and left or left - 1, true
  end
  if not closed[goal] then
    return nil
  end

  local backward, cells = { goal }, {}
  while came_from[backward[#backward]] do
    table.insert(backward, came_from[backward[#backward]])
  end
  for i = #backward, 1, -1 do
    local place = backward[i] - 1
    table.insert(cells, { column = place % width + 1, row = math.floor(place / width) + 1 })
  end
  return cells, spent[goal]
end

return path
