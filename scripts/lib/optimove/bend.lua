-- One step toward a cheaper line, by Newton's method.
--
-- The cost is a weight on each node's squared curvature and on each metre of length, and a barrier
-- that rises toward the walls. A node's curvature depends only on its neighbours, so the
-- equations are pentadiagonal and are solved in one pass each way.

local bend = {}

-- No step goes more than this share of the way to a wall, or to the centre of a turn.
local TO_WALL, TO_CENTRE = 0.9, 0.6

---@class Bending
---@field per_curvature number[]
---@field per_metre number[]
---@field left number[] The room to each side of a node.
---@field right number[]
---@field barrier number The strength of the barrier, in seconds.
---@field soft number Nearer to a wall than this, the barrier is a spring that may be squeezed.
---@field anchor integer This node and the one before it stay put, which cuts the loop open.

---The cost's negative gradient, and the diagonal and two upper bands of its Hessian.
---@param line Shape
---@param problem Bending
local function equations(line, problem)
  local step, curvature = line.step, line.curvature
  local per_curvature, per_metre = problem.per_curvature, problem.per_metre
  local lefts, rights, barrier, soft = problem.left, problem.right, problem.barrier, problem.soft
  local n = #step
  local pull, own = table.create(n, 0), table.create(n, 0)
  local near, far = table.create(n, 0), table.create(n, 0)
  for i = 1, n do
    local h, j = i > 1 and i - 1 or n, i < n and i + 1 or 1
    local k, span, price = curvature[i], (step[h] + step[i]) / 2, 2 * per_curvature[i]
    -- How this node's curvature changes as the node before, itself and the next move left.
    local a, c = 1 / (step[h] * span), 1 / (step[i] * span)
    local b = k * k - a - c
    local tension = math.max(0, per_metre[i]) / step[i]
    local left, right = math.max(lefts[i], soft), math.max(rights[i], soft)
    local from_left, from_right = barrier / (left * left), barrier / (right * right)
    local walls = from_right * (2 * right - rights[i]) - from_left * (2 * left - lefts[i])
    pull[h] = pull[h] - price * k * a
    pull[i] = pull[i] - price * k * b + per_metre[i] * k * span + walls
    pull[j] = pull[j] - price * k * c
    own[h] = own[h] + price * a * a
    own[i] = own[i] + price * b * b + tension + from_left + from_right
    own[j] = own[j] + price * c * c + tension
    near[h] = near[h] + price * a * b
    near[i] = near[i] + price * b * c - tension
    far[h] = price * a * c
  end
  return pull, own, near, far
end

---Gaussian elimination from the node after the anchor round to the one two before it.
---@param anchor integer
---@param pull number[]
---@param own number[]
---@param near number[]
---@param far number[]
local function solve(anchor, pull, own, near, far)
  local n, i = #pull, anchor
  for _ = 1, n - 2 do
    i = i < n and i + 1 or 1
    local j = i < n and i + 1 or 1
    local k = j < n and j + 1 or 1
    local first, second = near[i] / own[i], far[i] / own[i]
    own[j], near[j] = own[j] - first * near[i], near[j] - first * far[i]
    own[k] = own[k] - second * far[i]
    pull[j], pull[k] = pull[j] - first * pull[i], pull[k] - second * pull[i]
  end
  local move, last, after = table.create(n, 0), 0, 0
  for _ = 1, n - 2 do
    last, after = (pull[i] - near[i] * last - far[i] * after) / own[i], last
    move[i] = last
    i = i > 1 and i - 1 or n
  end
  return move
end

---How far to the left each node should move.
---@param line Shape
---@param problem Bending
---@return number[]
function bend.step(line, problem)
  local move = solve(problem.anchor, equations(line, problem))
  local left, right, curvature, soft = problem.left, problem.right, line.curvature, problem.soft
  local excess = 1
  for i = 1, #move do
    local room = math.max(move[i] > 0 and left[i] or right[i], 0) * TO_WALL + 2 * soft
    excess = math.max(excess, math.abs(move[i]) / room, move[i] * curvature[i] / TO_CENTRE)
  end
  for i = 1, #move do
    move[i] = move[i] / excess
  end
  return move
end

return bend
