-- Finds the quickest line round the track, one round of improvement at a time.
--
-- It starts from the centre line. The first rounds weight all curvature alike and so find the
-- smoothest line. Later rounds take their weights from the lap time, which moves the apexes to
-- where they buy the most speed.

local bend = require("lib/optimove/bend")
local obstacles = require("lib/optimove/obstacles")
local shape = require("lib/optimove/shape")
local speed = require("lib/optimove/speed")

local SMOOTH_ROUNDS, TIMED_ROUNDS = 6, 24
-- `line.survey` is the slowest part, so it runs once in this many rounds, and else `use_room`.
local SURVEY_EVERY = 4
-- The wall barrier's first strength, in `car.beat`s, its decay per round, and its minimum.
local BARRIER, BARRIER_FALL, BARRIER_LEAST = 1e-2, 0.75, 3e-4
-- The relaxation factor for new weights, and its decay per round. Taken whole, the weights
-- would swing from round to round and never settle.
local TRUST, TRUST_FALL = 0.3, 0.9
-- A car on tyres gains more from a better line, so it gets more rounds and a slower decay.
local TYRE_ROUNDS, TYRE_TRUST_FALL = 90, 0.975
-- Its nose and tail stand out from the line by this share of its length, times its slip angle.
local SLIP = 0.6
-- Bounds on the nodes. The most keeps a round within one tick's budget.
local FEWEST_NODES, MOST_NODES = 32, 8000
-- Steps of this share of the lap never put the anchor near the same place twice.
local GOLDEN = 0.618

local line = {}

---@class Draft
---@field round integer
---@field shape Shape
---@field left number[]
---@field right number[]
---@field per_curvature number[]
---@field per_metre number[]

---How far the car's centre may move to each side of each node.
---@param path Shape
---@param car Limits
---@return number[] left
---@return number[] right
function line.survey(path, car)
  local room, n = world.track.room, #path.x
  local left, right = table.create(n, 0), table.create(n, 0)
  local slipping = car.chassis and SLIP * car.length / car.chassis.stiffness_rear or 0
  for i = 1, n do
    local step = path.step[i]
    local heading = math.atan2(-path.nx[i], path.ny[i])
    local x, y, length = path.x[i], path.y[i], math.max(car.length, step)
    local to_left, to_right = room(x, y, heading, length)
    if car.obstacles then
      to_left, to_right = obstacles.room(car.obstacles, x, y, heading, length, to_left, to_right)
    end
    -- In a turn little wider than the car is long, its nose swings out from the line.
    local swing = math.min(0.15 * car.length * (path.curvature[i] * car.length) ^ 2, car.width / 4)
    local keep = car.width / 2 + car.margin + swing + slipping
    -- The car drives a curve that passes inside the nodes, and further inside between them.
    local inside = path.curvature[i] * step * step
    left[i] = to_left - keep - math.max(inside / 6, inside / 4)
    right[i] = to_right - keep + math.min(inside / 6, inside / 4)
  end
  return left, right
end

---@param car Limits
---@return Draft
function line.begin(car)
  local track = world.track
  local spacing = math.clamp(1.2 * car.length, track.width / 8, track.width / 2)
  local n = math.clamp(math.ceil(track.length / spacing), FEWEST_NODES, MOST_NODES)
  local x, y = table.create(n, 0), table.create(n, 0)
  for i = 1, n do
    x[i], y[i] = track.point(track.length * (i - 1) / n)
  end
  local path = shape.measure(shape.smooth(x), shape.smooth(y))
  -- The weights of an ordinary corner, taken at the limit of grip.
  local radius = 4 * track.width
  local per_metre = 1 / math.sqrt(car.grip * radius)
  local left, right = line.survey(path, car)
  return {
    round = 0,
    shape = path,
    left = left,
    right = right,
    per_curvature = table.create(n, spacing * per_metre * radius ^ 2 / 4),
    per_metre = table.create(n, per_metre / 2),
  }
end

---@param old number[]
---@param new number[]
---@param trust number
local function blend(old, new, trust)
  local mixed = shape.smooth(new)
  for i = 1, #mixed do
    mixed[i] = math.lerp(old[i], mixed[i], trust)
  end
  return mixed
end

---@param draft Draft
local function respace(draft)
  local path, sources = shape.respace(draft.shape)
  local per_curvature, per_metre = table.create(#sources, 0), table.create(#sources, 0)
  for i, source in ipairs(sources) do
    per_curvature[i], per_metre[i] = draft.per_curvature[source], draft.per_metre[source]
  end
  draft.shape, draft.per_curvature, draft.per_metre = path, per_curvature, per_metre
end

---How far each node should move in this round.
---@param draft Draft
---@param car Limits
---@param barrier number In the car's `beat`.
---@return number[]
function line.moves(draft, car, barrier)
  return bend.step(draft.shape, {
    per_curvature = draft.per_curvature,
    per_metre = draft.per_metre,
    left = draft.left,
    right = draft.right,
    barrier = barrier * car.beat,
    soft = car.margin / 30,
    anchor = math.floor(draft.round * GOLDEN % 1 * #draft.left) + 1,
  })
end

---Updates the room for nodes that have moved.
---@param draft Draft
---@param move number[]
function line.use_room(draft, move)
  local left, right = table.clone(draft.left), table.clone(draft.right)
  for i = 1, #move do
    left[i], right[i] = left[i] - move[i], right[i] + move[i]
  end
  draft.left, draft.right = left, right
end

---@param before Draft
---@param car Limits
---@return Draft
---@return boolean done
function line.improve(before, car)
  local draft = table.clone(before)
  draft.round = before.round + 1
  if draft.round > SMOOTH_ROUNDS then
    local per_curvature, per_metre = speed.prices(draft.shape, car)
    local trust = TRUST
      * (car.chassis and TYRE_TRUST_FALL or TRUST_FALL) ^ (draft.round - SMOOTH_ROUNDS)
    draft.per_curvature = blend(draft.per_curvature, per_curvature, trust)
    draft.per_metre = blend(draft.per_metre, per_metre, trust)
  end
  local move = line.moves(draft, car, math.max(BARRIER * BARRIER_FALL ^ draft.round, BARRIER_LEAST))
  draft.shape = shape.shift(draft.shape, move)
  local to_go = SMOOTH_ROUNDS + (car.chassis and TYRE_ROUNDS or TIMED_ROUNDS) - draft.round
  if to_go % SURVEY_EVERY == 0 and to_go > 0 or to_go == 2 then
    if to_go > SURVEY_EVERY then
      respace(draft)
    end
    draft.left, draft.right = line.survey(draft.shape, car)
  else
    line.use_room(draft, move)
  end
  return draft, to_go <= 0
end

return line
