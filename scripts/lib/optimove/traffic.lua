-- Picks a lane by simulating a few seconds of driving flat out in each, and holds back for
-- whatever the best one still runs into.
--
-- Of two cars whose ways merge, the one behind gives way, unless it will be clear ahead by then.
-- In return, neither changes to a lane that would make the one behind brake hard.

local course = require("lib/optimove/course")
local follow = require("lib/optimove/follow")
local forecast = require("lib/optimove/forecast")

-- Costs, on a scale where ending up two or three car lengths further back is 1.
local OFF_THE_LINE, MAKING_WAY, NUISANCE = 0.2, 8, 3.5
local TOO_FAST, OFF_THE_ROAD, HARD_BRAKING = 30, 40, 30
-- The cost of a lane change, the extra cost right after one, and the `car.beat`s that it lasts.
local CHANGE, DITHERING, COMMITMENT = 0.3, 4, 5
-- A change takes grip, so it waits until the squared speed is under this share of the lane's limit.
local CHANGING_HASTE = 0.85
-- The shares of the grip that may be needed to avoid a car, in the present lane and after a change.
local USUAL_BRAKING, GENTLE_BRAKING = 0.6, 0.1
-- The share that a car counts on to keep off one that it does not expect to catch.
local LAST_BRAKING = 0.85
-- The car in front may lose this many times the speed that is expected, and this share besides.
local FEAR, SUDDEN_SLOWING = 1.3, 0.15
-- It drops behind a car at no less than this share of its speed, or the queue behind would stop.
local DROPPING_BACK = 0.75
-- The simulation gets this much more grip: its coarse steps could not hold even the racing line.
local LENIENCE = 1.05
-- A pass outlasts the simulation. So behind a slower car it keeps to the racing line until there is
-- a straight. The costs of pulling out early, of staying in line then, and of a change mid-pass.
local EARLY_PASS_COST, IN_LINE_COST, MID_PASS_CHANGE_COST = 3, 4, 4
-- In car lengths: how near a slower car must be to be followed, and to be attacked.
local STALKING, STRIKING = 25, 4
-- A straight lasts this many beats, and takes no more than this share of the grip to follow.
local PASSING_TIME, STRAIGHT = 4, 1
-- Beside a slower car, it holds back only once their ways merge within this many steps.
local BOLDNESS = 5

local traffic = {}

---Something to stay behind.
---@class Blocker
---@field body Body
---@field length number
---@field soft? boolean
---@field braking number The share of the grip to count on.
---@field slowing number The most speed that it is feared to lose.
---@field time number In which to drop behind it, if the car is alongside.

---The space to leave to the car in front.
---@param car Limits
---@param speed number
local function headway(car, speed)
  return car.length / 3 + math.abs(speed) * car.beat / 5
end

---Simulates driving a lane, filling in `path`.
---@param plan Plan
---@param car Limits
---@param lane Lane
---@param me Spot
---@param path Course
---@return number cost That of being too fast for the lane, or leaving the road on the way to it.
local function simulate(plan, car, lane, me, path)
  local grip, n = car.grip, #lane.x
  local offset, across = course.beside(lane.offset, plan.lanes[1], me)
  local astray, drift = me.offset - offset, me.across - across
  local node, t, speed, gained = me.node, me.t, math.max(0, me.along), 0
  local haste, overrun = 1, 0
  for step = 2, course.STEPS do
    local dt, is_short = course.interval(car, step), step <= course.SHORT_STEPS
    local curvature = math.lerp(lane.curvature[node], lane.curvature[node % n + 1], t)
    local shortening = follow.shortening(curvature, astray)
    local turn = is_short and speed * speed * curvature / shortening or 0
    local limit = math.lerp(lane.limit[node], lane.limit[node % n + 1], t) * math.min(1, shortening)
    haste = is_short and math.max(haste, speed * speed / (limit * grip)) or haste

    node, t, gained = course.advance(lane, node, t, speed * dt / shortening, plan.lanes[1])
    local after = node % n + 1
    limit = math.lerp(lane.limit[node], lane.limit[after], t) * math.min(1, shortening)
    local most = math.sqrt(limit * follow.planned_grip(car, lane, astray, drift))
    local push, pedal = follow.share_grip(
      car,
      (turn + follow.correction(car, astray, drift, speed, dt)) / LENIENCE,
      (math.min(most, car.cruise) - speed) / dt / LENIENCE,
      1
    )
    push, speed = push * LENIENCE - turn, speed + pedal * LENIENCE * dt
    astray, drift = astray + (drift + push * dt / 2) * dt, drift + push * dt

    offset = math.lerp(lane.offset[node], lane.offset[after], t) + astray
    local left = math.lerp(plan.left[node], plan.left[after], t)
    local right = math.lerp(plan.right[node], plan.right[after], t)
    overrun = is_short and math.max(overrun, offset - left, -offset - right) or overrun
    path.ahead[step] = path.ahead[step - 1] + gained
    path.offset[step] = math.max(math.min(offset, left), -right)
  end
  return TOO_FAST * (haste - 1) + OFF_THE_ROAD * overrun / car.width
end

---The share of its grip that `rear` needs, to be behind `front` by the step at which they merge.
---@param car Limits
---@param front Course
---@param rear Course
---@param length number
---@param merge integer
local function braking_needed(car, front, rear, length, merge)
  local gap = front.ahead[1] - rear.ahead[1] - length - car.length / 4
  local closing, time = rear.speed - front.speed, course.time(car, merge) + car.beat / 3
  local needed = 2 * (closing * time - gap) / time ^ 2
  if closing > 0 and 2 * gap > closing * time then
    needed = closing * closing / (2 * gap)
  end
  return math.min(needed / car.grip, 3)
end

---What the hazards add to the cost of a path, and those that must be braked for.
---@param car Limits
---@param path Course
---@param hazards Hazard[]
---@param is_change boolean Whether the path is that of another lane than the present one.
---@param clear_run number How far the racing line would lead, with nothing on it.
---@return number cost
---@return Blocker[]? blockers
local function obstruction(car, path, hazards, is_change, clear_run)
  -- A lane that seems to lead further than that has only put off its braking.
  local space, reach = headway(car, path.speed), math.min(path.ahead[course.STEPS], clear_run)
  local cost, blockers, bearable = 0, nil, is_change and GENTLE_BRAKING or USUAL_BRAKING
  for _, hazard in ipairs(hazards) do
    local length, leads = hazard.length, hazard.ahead[1] > 0
    local front, rear = leads and hazard or path, leads and path or hazard
    local in_line, merge, lead = course.meeting(front, rear, length, hazard.width, space)
    local needed = merge and braking_needed(car, front, rear, length, merge) or 0
    if merge and hazard.soft then
      cost = cost + NUISANCE * (1.2 - merge / course.STEPS)
    elseif merge and (leads or merge > 1 or hazard.ahead[1] > -length) then
      -- A move that only takes the car out of line with it asks for no more than staying would.
      cost = cost + HARD_BRAKING * math.max(0, needed - (merge > 1 and bearable or USUAL_BRAKING))
    end
    local too_late = merge and merge > 1 and lead > 0 and needed > USUAL_BRAKING
    local too_soon = hazard.is_slower and not in_line and merge and merge > BOLDNESS
    if leads and hazard.body and (in_line or merge) and not (too_late or too_soon) then
      blockers = blockers or {}
      table.insert(blockers, {
        body = hazard.body,
        length = length,
        soft = hazard.soft,
        braking = merge and USUAL_BRAKING or LAST_BRAKING,
        slowing = FEAR * hazard.slowing + hazard.speed * SUDDEN_SLOWING,
        time = math.max(car.beat, course.time(car, merge or 1) / 2),
      })
      if merge and not hazard.soft then
        reach = math.min(reach, hazard.ahead[course.STEPS] - length - space)
      end
    end
  end
  local stride = math.abs(path.speed) * car.beat / 6 + 1.5 * car.length
  return cost - reach / stride, blockers
end

---The share of a path that leaves room for another car to pass on the racing line.
---@param car Limits
---@param path Course
local function share_off_the_line(car, path)
  local sum = 0
  for _, offset in ipairs(path.offset) do
    sum = sum + math.clamp(math.abs(offset) / car.width - 1, 0, 1)
  end
  return sum / course.STEPS
end

---The nearest slower car that is ahead or alongside.
---@param car Limits
---@param hazards Hazard[]
---@return Hazard?
local function prey_among(car, hazards)
  for _, hazard in ipairs(hazards) do
    local ahead = hazard.ahead[1]
    if hazard.is_slower and ahead > -hazard.length and ahead < STALKING * car.length then
      return hazard
    end
  end
  return nil
end

---Whether the racing line is flat out, and hardly bends, for long enough to pass on.
---@param line Lane
---@param car Limits
---@param me Spot
local function is_straight_ahead(line, car, me)
  local node, speed, time = me.node, math.max(me.along, car.crawl), 0
  while time < PASSING_TIME * car.beat do
    local dt = line.step[node] / speed
    local turn = speed * speed * math.abs(line.curvature[node])
    if speed * speed > line.limit[node] * car.grip or turn > STRAIGHT * car.grip then
      return false
    end
    speed = math.min(speed + car.throttle * dt * 0.7, car.cruise)
    node, time = node % #line.step + 1, time + dt
  end
  return true
end

---The share of a path that is clear to one side of another car's.
---@param path Course
---@param other Hazard
local function share_beside(path, other)
  local sum = 0
  for step = 1, course.STEPS do
    sum = sum + math.min(math.abs(path.offset[step] - other.offset[step]) / other.width / 1.3, 1)
  end
  return sum / course.STEPS
end

---Chooses `self.lane`, and lists in `self.blockers` the bodies not to run into.
---@param self Self
---@param car Limits
function traffic.look(self, car)
  local plan, present = self.plan, self.lane
  local me = course.spot(plan, self.node, self.body)
  local hazards, path = forecast.hazards(self, car, me), course.new(0, me)
  local settled = plan.lanes[present].place == 0 and math.abs(me.offset) < car.margin
  if settled and #hazards == 0 and not self.yielding then
    self.blockers = nil
    return
  end
  local beats, least = (world.time - (self.changed_at or -math.huge)) / car.beat, math.huge
  local prey, clear_run = prey_among(car, hazards), nil
  local attacks = prey
    and (
      prey.ahead[1] < prey.length
      or prey.ahead[1] < (present == 1 and STRIKING or 1.5 * STRIKING) * car.length
        and (is_straight_ahead(plan.lanes[1], car, me) or present ~= 1 and me.along > prey.speed)
    )
  for index, lane in ipairs(plan.lanes) do
    local cost = simulate(plan, car, lane, me, path)
    clear_run = clear_run or path.ahead[course.STEPS]
    local harm, blockers = obstruction(car, path, hazards, index ~= present, clear_run)
    cost = cost + harm + OFF_THE_LINE * math.abs(lane.place)
    if self.yielding then
      cost = cost - MAKING_WAY * share_off_the_line(car, path)
    elseif prey and attacks then
      cost = cost - IN_LINE_COST * share_beside(path, prey)
    elseif prey and lane.place ~= 0 then
      cost = cost + EARLY_PASS_COST
    end
    if index ~= present then
      cost = cost + (attacks and present ~= 1 and MID_PASS_CHANGE_COST or 0)
      cost = cost + CHANGE + DITHERING * math.max(0, 1 - beats / COMMITMENT)
      local haste = me.along ^ 2 / (lane.limit[me.node] * car.grip)
      cost = cost + TOO_FAST * math.max(0, haste - CHANGING_HASTE)
    end
    if cost < least then
      least, self.lane, self.blockers = cost, index, blockers
    end
  end
  self.changed_at = self.lane ~= present and world.time or self.changed_at
end

---The highest speed at which the car can still keep off its blockers. It is never quite zero:
---what cannot be passed is pushed.
---@param self Self
---@param car Limits
---@return number
function traffic.safe_speed(self, car)
  local most, body = car.cruise, self.body
  if not self.blockers then
    return most
  end
  local lane = self.plan.lanes[self.lane]
  for _, blocker in ipairs(self.blockers) do
    local other = blocker.body
    if other.valid then
      local _, _, _, dx, dy = follow.locate(lane, self.node, other.x, other.y)
      local theirs = math.max(0, other.vx * dx + other.vy * dy)
      local apart = (other.x - body.x) * dx + (other.y - body.y) * dy
      if math.abs(apart) > 2 * blocker.length then
        -- Round a bend, the way is longer than it looks along either end of it.
        apart = math.sqrt((other.x - body.x) ^ 2 + (other.y - body.y) ^ 2)
      end
      local gap = apart - blocker.length - headway(car, theirs)
      local safe = theirs + gap / (gap > 0 and car.beat or blocker.time)
      safe = math.max(safe, DROPPING_BACK * theirs - car.crawl)
      if gap > 0 then
        local slowing = math.clamp(blocker.slowing, 0, theirs)
        local spare = math.sqrt(slowing * slowing + 2 * blocker.braking * car.grip * gap)
        safe = math.min(safe, theirs - slowing + spare)
      end
      most = math.min(most, math.max(safe, blocker.soft and theirs + 8 * car.crawl or car.crawl))
    end
  end
  return most
end

return traffic
