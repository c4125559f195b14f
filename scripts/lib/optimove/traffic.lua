-- Picks a lane by imagining a few seconds of driving flat out in each, and holds back for
-- whatever the best one still runs into.

local follow = require("lib/optimove/follow")
local forecast = require("lib/optimove/forecast")

-- Costs, on a scale where a square hit that is about to happen is about 1.
local OFF_THE_LINE, CHANGE_OF_MIND = 0.08, 0.25
local MAKING_WAY, HELD_UP, STANDSTILL = 0.5, 15, 0.6
local TOO_FAST, OFF_THE_ROAD = 4, 4
-- Closing on something ahead, a car counts on this share of its grip to slow down.
local BRAKING = 0.45
-- A car that is alongside, but behind, gives way once contact is this few steps off.
local GIVE_WAY = 6

-- Imagined steps are coarse, and would find even the racing line a little too hard to hold.
local LENIENCE = 1.05

local traffic = {}

---@class Path
---@field ahead number[] At each step, as for a hazard.
---@field offset number[]

---The space to leave to the car in front.
---@param car Limits
---@param speed number
local function headway(car, speed)
  return car.length / 4 + math.abs(speed) * car.beat / 12
end

---Drives a lane in thought, filling in `path`.
---@param plan Plan
---@param car Limits
---@param lane Lane
---@param me Spot
---@param path Path
---@return number cost
local function imagine(plan, car, lane, me, path)
  local dt, grip, n = forecast.interval(car), car.grip, #lane.x
  local offset, across = forecast.lane_at(lane, me)
  local astray, drift = me.offset - offset, me.across - across
  local node, t, speed, gained = me.node, me.t, math.max(0, me.along), 0
  local haste, overrun = 1, 0
  for step = 2, forecast.STEPS do
    local curvature = math.lerp(lane.curvature[node], lane.curvature[node % n + 1], t)
    local shortening = follow.shortening(curvature, astray)
    local turn = speed * speed * curvature / shortening
    local limit = math.lerp(lane.limit[node], lane.limit[node % n + 1], t) * math.min(1, shortening)
    haste = math.max(haste, speed * speed / (limit * grip))

    node, t, gained = forecast.advance(lane, node, t, speed * dt / shortening, plan.lanes[1])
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
    overrun = math.max(
      overrun,
      offset - math.lerp(plan.left[node], plan.left[after], t),
      -offset - math.lerp(plan.right[node], plan.right[after], t)
    )
    path.ahead[step], path.offset[step] = path.ahead[step - 1] + gained, offset
  end
  local lost = -path.ahead[forecast.STEPS] / (math.abs(me.along) + car.grip * car.beat) / car.beat
  return lost / 2 + TOO_FAST * (haste - 1) + OFF_THE_ROAD * overrun / car.width
end

---What it costs to meet a hazard on a path: more if that is soon, square on, or goes on for long.
---@param path Path
---@param hazard Hazard
---@param space number The headway.
---@return number cost
---@return integer? step When they first meet.
local function meeting(path, hazard, space)
  local cost, first = 0, nil
  local front, back = hazard.length + space, -hazard.length - space / 3
  local before = hazard.ahead[1]
  for step = 2, forecast.STEPS do
    local gap = hazard.ahead[step] - path.ahead[step]
    if math.min(gap, before) < front and math.max(gap, before) > back then
      -- At speed one step may go from well before a thing to well past it.
      local t = gap * before < 0 and before / (before - gap) or 1
      local apart = math.lerp(
        hazard.offset[step - 1] - path.offset[step - 1],
        hazard.offset[step] - path.offset[step],
        t
      )
      local depth = 1 - math.abs(apart) / hazard.width
      if depth > 0 then
        local urgency = 1.2 - step / forecast.STEPS
        cost = cost + urgency * (0.4 + depth) * (first and 0.25 or 1)
        first = first or step
      end
    end
    before = gap
  end
  return cost * hazard.weight, first
end

---A car that is well ahead will be followed and not hit, so it costs only the time lost behind it.
---@param path Path
---@param hazard Hazard
---@param space number
local function hold_up(path, hazard, space)
  local last = forecast.STEPS
  local lost = path.ahead[last] - hazard.ahead[last] + hazard.length + space
  return OFF_THE_LINE + HELD_UP * math.max(0, lost) / math.max(path.ahead[last], hazard.length)
end

---Whether a hazard is straight ahead and close. A move round it may yet be called off.
---@param path Path
---@param hazard Hazard
---@param space number
local function in_line(path, hazard, space)
  return math.abs(hazard.offset[2] - path.offset[2]) < hazard.width
    and hazard.ahead[GIVE_WAY] - path.ahead[GIVE_WAY] < hazard.length + space
end

---What the hazards add to the cost of a path, and those that must be braked for.
---@param path Path
---@param hazards Hazard[]
---@param space number The headway.
---@return number cost
---@return { body: Body, length: number, light: boolean }[]? blockers
local function obstruction(path, hazards, space)
  local cost, blockers = 0, nil
  for _, hazard in ipairs(hazards) do
    local harm, step = meeting(path, hazard, space)
    local lead = hazard.ahead[1]
    if step and lead > hazard.length then
      harm = hazard.driven and math.min(harm, hold_up(path, hazard, space)) or harm + STANDSTILL
    end
    cost = cost + harm
    local meets = step and (lead > hazard.length or step <= GIVE_WAY)
    if hazard.body and lead > 0 and (meets or in_line(path, hazard, space)) then
      blockers = blockers or {}
      table.insert(
        blockers,
        { body = hazard.body, length = hazard.length, light = hazard.weight < 1 }
      )
    end
  end
  return cost, blockers
end

---Chooses `self.lane`, and lists in `self.blockers` the bodies not to run into.
---@param self Self
---@param car Limits
function traffic.look(self, car)
  local plan = self.plan
  local me = forecast.spot(plan, self.node, self.body)
  local hazards = forecast.hazards(self, car, me)
  local steps, space = forecast.STEPS, headway(car, me.along)
  local path = { ahead = table.create(steps, 0), offset = table.create(steps, me.offset) }
  local present, least = plan.lanes[self.lane].place, math.huge
  local settled = present == 0 and math.abs(me.offset) < car.margin and not self.yielding
  for index, lane in ipairs(plan.lanes) do
    local cost = imagine(plan, car, lane, me, path)
    local harm, blockers = obstruction(path, hazards, space)
    cost = cost + harm + (self.yielding and -MAKING_WAY or OFF_THE_LINE) * math.abs(lane.place)
    cost = cost + (lane.place == present and 0 or CHANGE_OF_MIND)
    if cost < least then
      least, self.lane, self.blockers = cost, index, blockers
    end
    -- The racing line comes first, and if it is clear there is no more to think about.
    if settled and lane.place == 0 and harm == 0 then
      break
    end
  end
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
      local apart = math.sqrt((other.x - body.x) ^ 2 + (other.y - body.y) ^ 2)
      local gap = apart - blocker.length - 0.8 * headway(car, theirs)
      local safe = theirs + gap / car.beat
      if gap > 0 then
        safe = math.min(safe, math.sqrt(theirs * theirs + 2 * BRAKING * car.grip * gap))
      end
      most = math.min(most, math.max(safe, blocker.light and theirs + 8 * car.crawl or car.crawl))
    end
  end
  return most
end

return traffic
