-- What tyres change. The plan and the traffic think in accelerations, as for a point mass. But a car
-- is slow to change its turn, and its lighter axle lets go first; this allows for both.

local handling = require("lib/vehicle/handling")

-- These are in the car's `lag`: how far ahead it steers for, the time to swing from straight to all
-- of its grip, and the shortest time in which it can correct its course.
local PREVIEW, SWING, CORRECTION = 0.7, 1.5, 1
-- Changing the turn takes as much grip as the turn would gain in this share of the rear's length.
local TURNING_IN = 0.7
-- More grip is kept for corrections: this share of the cube of the car's `transfer`.
local RESERVE = 0.7
-- The time constant of the speed controller, in `car.beat`s.
local SETTLE = 0.25
local LONGEST_WALK = 40

local tyres = {}

---@param car Limits
---@return number
function tyres.reserve(car)
  return car.chassis and RESERVE * car.transfer ^ 3 or 0
end

---The highest rate, per second, at which a car can steer back to its lane without weaving.
---@param car Limits
---@return number
function tyres.quickest(car)
  return car.chassis and 1 / (CORRECTION * car.lag) or math.huge
end

---Lowers the limit of a point mass at a node. Limits are squared speeds for a unit of grip.
---@param car Limits
---@param line Shape
---@param i integer
---@param limit number
---@param after number That of the next node.
---@return number
function tyres.limit(car, line, i, limit, after)
  local step, from, to = line.step[i], line.curvature[i], line.curvature[i % #line.x + 1]
  local change = math.abs(to - from) / step
  local across = (limit * math.abs(from) + after * math.abs(to)) / 2
  across = across + TURNING_IN * car.chassis.rear * after * change
  local can_brake = after + 2 * step * handling.most_along(1, across, car.transfer)
  local can_swing = (car.grip / (SWING * car.lag * change)) ^ (2 / 3) / car.grip
  return math.min(limit, can_brake, can_swing)
end

---The curvature to steer for now, from a share `t` of the way past a node.
---@param car Limits
---@param lane Lane
---@param node integer
---@param t number
---@param speed number
---@return number
function tyres.curvature(car, lane, node, t, speed)
  -- The front wheels move the middle of the car at once, which makes up for some of the lag.
  local preview = math.max(0, speed * PREVIEW * car.lag - car.chassis.rear / 2)
  local n, distance = #lane.x, t * lane.step[node] + preview
  for _ = 1, LONGEST_WALK do
    if distance <= lane.step[node] then
      break
    end
    node, distance = node % n + 1, distance - lane.step[node]
  end
  t = math.min(distance / lane.step[node], 1)
  return math.lerp(lane.curvature[node], lane.curvature[node % n + 1], t)
end

---A car that falls behind in its braking never catches up, since its speed then takes more of the
---grip. So the braking that the plan needs shares the grip with the turn as an equal.
---@param car Limits
---@param across number
---@param slope number The plan's own acceleration here.
---@param speed number
---@param planned number The plan's speed.
---@param wanted number The same, or less for caution's sake.
---@return number along
---@return number needed The braking that the turn may not take.
function tyres.pedal(car, across, slope, speed, planned, wanted)
  local grip, time = car.grip, SETTLE * car.beat
  local brake = math.clamp((speed - planned) / time - math.min(0, slope), 0, grip)
  local turn = math.min(math.abs(across), grip)
  local both = math.sqrt(brake * brake + turn * turn + 2 * car.transfer * brake * turn)
  return math.min(0, slope) + (wanted - speed) / time, brake * grip / math.max(both, grip)
end

return tyres
