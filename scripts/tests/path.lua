local path = require("lib/path")

local tests = {}

-- The least cost of reaching each cell from the first, by relaxing every step until none helps.
local function least_costs(rows)
  local least, changed = { [1 + 100] = 0 }, true
  while changed do
    changed = false
    for y, row in ipairs(rows) do
      for x, cost in ipairs(row) do
        for _, step in ipairs({ 1, -1, 100, -100 }) do
          local cell = x + 100 * y
          local by = cost and least[cell + step]
          if by and by + cost < (least[cell] or math.huge) then
            least[cell], changed = by + cost, true
          end
        end
      end
    end
  end
  return least
end

function tests.the_way_found_is_the_cheapest_there_is()
  for _ = 1, 20 do
    local rows = {}
    for y = 1, 7 do
      rows[y] = {}
      for x = 1, 9 do
        rows[y][x] = math.random() > 0.25 and math.random(4)
      end
    end
    local cells, cost = path.find(path.grid(rows), 1, 1, 9, 7, { diagonal = false })
    test.equal(cost, least_costs(rows)[9 + 700])
    local sum = 0
    for i = 2, #(cells or {}) do
      local from, to = assert(cells)[i - 1], assert(cells)[i]
      test.equal(math.abs(to.column - from.column) + math.abs(to.row - from.row), 1)
      sum = sum + rows[to.row][to.column]
    end
    test.equal(sum, cost or 0)
    test.step()
  end
end

function tests.a_diagonal_step_cuts_no_corner()
  local _, cost = path.find(path.grid({ ".#..", ".#..", "...." }), 1, 1, 4, 1)
  test.near(cost or 0, 5 + math.sqrt(2))
  test.equal(path.find(path.grid({ ".#", "#." }), 1, 1, 2, 2), nil)
  test.equal(path.find(path.grid({ "....." }), 1, 1, 5, 1, { most = 3 }), nil)
end

return tests
