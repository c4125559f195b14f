-- Makes the plan: the racing line, and lanes beside it for passing.
--
-- Each call does one round of the work, so no tick is long. A round makes a new plan and leaves the
-- old as it was, so cars that are alike can share them. Every lane has its nodes abreast of the
-- racing line's, so that one node number and one offset describe a place for all of them.

local line = require("lib/optimove/line")
local shape = require("lib/optimove/shape")
local speed = require("lib/optimove/speed")

local LANE_ROUNDS = 12
local LANE_BARRIER, LANE_BARRIER_FALL = 1e-2, 0.8
-- The outer lanes stay this many car widths from the middle, where the road allows, so that a car
-- which keeps to the middle can be passed. On a wide road they take this share of each side.
local FROM_THE_MIDDLE, OUTER_SHARE = 1.4, 0.45
-- Roughly how many rounds a plan takes, and by how many rounds one car may trail another.
local ROUNDS, STAGGER = 46, 4
-- Lanes come no nearer than this share of the way to the centre of one of the line's turns.
local TO_CENTRE = 0.6
-- The cache `furthest` is emptied after this many kinds of car.
local MOST_KINDS = 8

local planner = { RACING_LINE = 1 }

-- The plan that has had the most rounds, for each of the last few kinds of car.
---@type table<string, Plan>, integer
local furthest, kinds = {}, 0

---@class Lane: Shape
---@field place number From -1 (right) through 0 (the racing line) to 1 (left).
---@field offset number[] To the left of the racing line.
---@field limit number[] The highest squared speed, for each unit of grip.

---@class Plan
---@field track string The id of the track that it is for.
---@field walls string The signature of the obstacles that it is for.
---@field width number The road that the car needs, with its margins.
---@field rounds integer The rounds of work that it has had.
---@field draft? Draft The racing line.
---@field lanes? Lane[] Present once the racing line is ready.
---@field length number That of the track.
---@field node_at number[] The node at each nth of the track's length.
---@field middle number[] The offset of the middle of the road.
---@field left number[] The greatest offset at which the car fits.
---@field right number[] The same to the right, as a positive number.
---@field sides? Side[] The outer lanes, while they are being worked on.

---@class Side: Draft
---@field offset number[]

---@param base Shape
---@param offset number[]
---@param place number
---@param car Limits
---@return Lane
local function lane(base, offset, place, car)
  local share, scaled = math.abs(place), table.clone(offset)
  for i = 1, #scaled do
    scaled[i] = scaled[i] * share
  end
  local path = shape.shift(base, scaled) --[[@as Lane]]
  path.place, path.offset, path.limit = place, scaled, speed.limits(path, 1, car)
  return path
end

---Makes the finished racing line the first lane, and fills in the plan's tables of the road.
---@param plan Plan
---@param car Limits
local function settle(plan, car)
  local track, path = world.track, plan.draft.shape
  local n = #path.x
  local left, right = line.survey(path, car)
  local middle, node_at, near = table.create(n, 0), table.create(n, 0), 0
  for i = 1, n do
    local distance, offset, to_left, to_right = track.locate(path.x[i], path.y[i], near)
    near, node_at[math.floor(distance / track.length * n) % n + 1] = distance, i
    middle[i] = (to_left - to_right) / 2 - offset
    -- A crossing has no walls, but it is no place to swing wide.
    left[i], right[i] = math.min(left[i], to_left - offset), math.min(right[i], to_right + offset)
    local bend = path.curvature[i] / TO_CENTRE
    left[i] = bend * left[i] > 1 and 1 / bend or left[i]
    right[i] = -bend * right[i] > 1 and -1 / bend or right[i]
  end
  local known = 1
  for i = 1, 2 * n do
    local slot = (i - 1) % n + 1
    known = node_at[slot] > 0 and node_at[slot] or known
    node_at[slot] = i > n and known or node_at[slot]
  end
  plan.left, plan.right, plan.node_at, plan.middle = left, right, node_at, shape.smooth(middle)
  plan.length, plan.lanes = track.length, { lane(path, table.create(n, 0), 0, car) }
end

---A lane down the middle of one side's strip of road.
---@param plan Plan
---@param car Limits
---@param sign number 1 for the left.
---@return Side
local function begin_side(plan, car, sign)
  local outer, other = plan.left, plan.right
  if sign < 0 then
    outer, other = other, outer
  end
  local n = #outer
  local offset, half = table.create(n, 0), table.create(n, 0)
  for i = 1, n do
    local edge = outer[i] - car.margin
    local middle = sign * plan.middle[i]
    local inner = middle
      + math.max(FROM_THE_MIDDLE * car.width, (edge - middle) * (1 - OUTER_SHARE))
    inner = math.min(inner, edge - car.width / 6)
    inner = math.max(inner, math.min(-other[i], edge - car.margin))
    offset[i], half[i] = sign * (edge + inner) / 2, (edge - inner) / 2
  end
  return {
    round = 0,
    offset = offset,
    shape = shape.shift(plan.draft.shape, offset),
    left = half,
    right = half,
    per_curvature = shape.smooth(shape.smooth(plan.draft.per_curvature)),
    per_metre = plan.draft.per_metre,
  }
end

---@param plan Plan
---@param before Side
---@param car Limits
---@return Side
local function improve_side(plan, before, car)
  local side = table.clone(before)
  side.round, side.offset = before.round + 1, table.clone(before.offset)
  local move = line.moves(side, car, LANE_BARRIER * LANE_BARRIER_FALL ^ side.round)
  for i = 1, #move do
    side.offset[i] = side.offset[i] + move[i]
  end
  side.shape = shape.shift(plan.draft.shape, side.offset)
  line.use_room(side, move)
  return side
end

---@param plan Plan
---@param car Limits
local function work_on_lanes(plan, car)
  if not plan.sides then
    plan.sides = { begin_side(plan, car, 1), begin_side(plan, car, -1) }
  elseif plan.sides[1].round < LANE_ROUNDS then
    plan.sides = { improve_side(plan, plan.sides[1], car), improve_side(plan, plan.sides[2], car) }
  else
    local base, left, right = plan.draft.shape, plan.sides[1].offset, plan.sides[2].offset
    plan.lanes = {
      plan.lanes[planner.RACING_LINE],
      lane(base, left, 0.5, car),
      lane(base, right, -0.5, car),
      lane(base, left, 1, car),
      lane(base, right, -1, car),
    }
    plan.draft, plan.sides = nil, nil
  end
end

---Before a race, the rounds are spread over the countdown and cars take turns, or a whole grid
---would do its longest rounds in the same tick.
---@param round integer
---@param id integer The car's.
local function is_due(round, id)
  local share = (round + STAGGER * (id * 0.618 % 1)) / (ROUNDS + STAGGER)
  return world.time >= share * (world.data.start or 0)
end

---All that a plan depends on, as text.
---@param track string
---@param car Limits
local function kind_of(track, car)
  local kind = { track, car.length, car.width, car.margin, car.grip, car.top_speed }
  for _, value in pairs(car.chassis or {}) do
    table.insert(kind, tostring(value))
  end
  return table.concat(kind, " ")
end

---The plan after one more round of work, or the same plan if there is nothing to do.
---@param before Plan?
---@param track string The id of the track.
---@param walls string The signature of its obstacles.
---@param car Limits
---@param company boolean Whether there is anything to pass. Alone, the racing line is enough.
---@param held_id? integer The car's id, while it is held on the grid.
---@return Plan
function planner.advance(before, track, walls, car, company, held_id)
  local width = car.width + 2 * car.margin
  if
    not before
    or before.track ~= track
    or (before.walls or "") ~= walls
    or before.width ~= width
  then
    before = { track = track, walls = walls, width = width, rounds = 0 } --[[@as any]]
  end
  local is_ready = before.lanes and not (before.draft and company)
  if is_ready or held_id and not is_due(before.rounds or 0, held_id) then
    return before
  end
  local kind = kind_of(track .. walls, car)
  local shared = furthest[kind]
  if shared and shared.rounds > (before.rounds or 0) and (shared.lanes or not before.lanes) then
    return shared
  end
  local plan = table.clone(before)
  plan.rounds = (before.rounds or 0) + 1
  if not plan.draft then
    plan.draft = line.begin(car)
  elseif plan.lanes then
    work_on_lanes(plan, car)
  else
    local done
    plan.draft, done = line.improve(plan.draft, car)
    if done then
      settle(plan, car)
    end
  end
  if not shared then
    kinds = kinds + 1
    furthest = kinds % MOST_KINDS == 0 and {} or furthest
  end
  furthest[kind] = plan
  return plan
end

---The node nearest a distance along the track.
---@param plan Plan
---@param distance number
---@return integer
function planner.node_at(plan, distance)
  local n = #plan.node_at
  return plan.node_at[math.floor(distance / plan.length * n) % n + 1]
end

return planner
