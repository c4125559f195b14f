-- Where the things around a car will be in the next few seconds, measured along and across its
-- racing line.

local course = require("lib/optimove/course")
local planner = require("lib/optimove/planner")

local MOST_HAZARDS = 8
-- A body lighter than this share of the car is only a nuisance.
local LIGHT = 0.25
-- In car widths: the space to leave beside anything.
local ELBOW_ROOM = 0.2
-- The time constants, in `car.beat`s, of the running estimates of a rival's lane and its `nerve`.
local LANE_MEMORY, NERVE_MEMORY = 0.7, 4
-- In one step, a rival loses these shares of its drift and of its distance from its lane.
local DRIFT_FADE, SETTLING = 0.3, 0.2
-- For this many steps a rival that is braking is expected to go on doing so.
local STILL_BRAKING = 4
-- A rival that accelerates at under this share of what the car can is worth attacking.
local SLOWER = 0.92

local forecast = {}

---@class Hazard: Course
---@field body? Body Nil for a pad.
---@field soft? boolean Whether hitting it would only be a nuisance.
---@field is_slower? boolean Whether its driver has been seen to accelerate less than this one can.
---@field slowing number The most speed that it is expected to lose.
---@field length number How near the centres may come, along the line.
---@field width number The same across it.

---What has been learnt of another driver.
---@class Rival
---@field speed number
---@field nerve number Its speed, when it is not gaining any, as a share of the most possible.
---@field throttle? number The most that it has been seen to accelerate.
---@field misses number[] Its smoothed distance from each lane; the last is from the road's middle.

---The lane that a rival seems to be using. Many drivers keep to the middle of the road.
---@param plan Plan
---@param car Limits
---@param spot Spot
---@param rival Rival
---@param trust number The weight of this sample in the running average.
---@return Lane lane
---@return number[] offsets
local function likely_lane(plan, car, spot, rival, trust)
  local best, offsets, least = plan.lanes[1], plan.middle, math.huge
  for index = 1, #plan.lanes + 1 do
    local lane = plan.lanes[index]
    local own = lane and lane.offset or plan.middle
    local offset, across = course.beside(own, plan.lanes[1], spot)
    local miss = math.abs(spot.offset - offset + (spot.across - across) * car.beat)
    rival.misses[index] = math.lerp(rival.misses[index] or miss, miss, trust)
    miss = rival.misses[index] + (index == planner.RACING_LINE and 0 or car.margin)
    if miss < least then
      best, offsets, least = lane or plan.lanes[1], own, miss
    end
  end
  return best, offsets
end

---A driver is expected to keep to its lane, as quickly as its nerve allows. It may settle into that
---lane or stay beside it, so its course is as wide as both.
---@param hazard Hazard
---@param self Self
---@param spot Spot
---@param rival Rival
---@param acceleration number
local function expect_driving(hazard, self, spot, rival, acceleration)
  local plan, car = self.plan, self.car
  local beats = self.since_look / car.beat
  local lane, offsets = likely_lane(plan, car, spot, rival, math.min(1, beats / LANE_MEMORY))
  local node, t, speed, gained = spot.node, spot.t, spot.along, 0
  local grip, top_speed, limit = car.grip, math.max(car.top_speed, speed), lane.limit
  local nerve = math.min(1, speed / math.min(math.sqrt(limit[node] * grip), top_speed))
  if acceleration < grip / 10 and speed > car.crawl then
    rival.nerve = math.lerp(rival.nerve, nerve, math.min(1, beats / NERVE_MEMORY))
  end
  nerve = math.max(nerve, rival.nerve)
  rival.nerve = nerve
  if acceleration > grip / 10 then
    rival.throttle = math.max(rival.throttle or 0, math.min(acceleration, grip))
  end
  hazard.is_slower = rival.throttle and rival.throttle < SLOWER * car.throttle

  local offset, across = course.beside(offsets, plan.lanes[1], spot)
  local astray, drift, unsettled = spot.offset - offset, spot.across - across, 1
  for step = 2, course.STEPS do
    local dt, before = course.interval(car, step), speed
    local wanted = nerve * math.min(math.sqrt(limit[node] * grip), top_speed)
    local turn = speed * speed * lane.curvature[node]
    local spare = math.sqrt(math.max(0, (grip * nerve) ^ 2 - turn * turn))
    spare = math.min(spare, rival.throttle or grip)
    if lane.place ~= 0 then
      -- It may be making way.
      spare = math.min(spare, math.max(acceleration, 0) + grip * step / course.STEPS / 2)
    end
    local most = acceleration < 0 and step <= STILL_BRAKING and acceleration or spare
    speed =
      math.max(0, speed + dt * math.clamp((wanted - speed) / dt, -grip, math.max(most, -grip)))
    node, t, gained = course.advance(lane, node, t, (before + speed) / 2 * dt, plan.lanes[1])
    astray, drift = astray + drift * dt, drift * (1 - DRIFT_FADE)
    unsettled = unsettled * (1 - SETTLING)
    hazard.slowing = math.max(hazard.slowing, spot.along - speed)
    hazard.ahead[step] = hazard.ahead[step - 1] + gained
    hazard.offset[step] = math.lerp(offsets[node], offsets[node % #offsets + 1], t)
      + astray * (1 + unsettled) / 2
    hazard.spread[step] = math.abs(astray) * (1 - unsettled) / 2
  end
end

---Anything else is expected to coast.
---@param hazard Hazard
---@param car Limits
---@param spot Spot
local function expect_coasting(hazard, car, spot)
  for step = 2, course.STEPS do
    local dt = course.interval(car, step)
    hazard.ahead[step] = hazard.ahead[step - 1] + spot.along * dt
    hazard.offset[step] = hazard.offset[step - 1] + spot.across * dt
  end
end

---@param car Limits
---@param ahead number
---@param spot Spot
---@param length number
---@param width number
---@return Hazard
local function new_hazard(car, ahead, spot, length, width)
  local hazard = course.new(ahead, spot) --[[@as Hazard]]
  hazard.slowing = 0
  hazard.length = (car.length + length) / 2
  hazard.width = (car.width + width) / 2 + ELBOW_ROOM * car.width
  return hazard
end

---@param body Body
---@param heading number
---@return number length How much of the road it takes up, along that heading.
---@return number width
local function extent(body, heading)
  if body.hull ~= "box" then
    return 2 * body.radius, 2 * body.radius
  end
  local skew = body.angle - heading
  local cos, sin = math.abs(math.cos(skew)), math.abs(math.sin(skew))
  return body.length * cos + body.width * sin, body.length * sin + body.width * cos
end

---@param self Self
---@param me Spot
---@param other Body
---@param range number
---@param rivals table<integer, Rival> Where to keep what is learnt of it.
---@return Hazard?
local function watch(self, me, other, range, rivals)
  local plan, car, track = self.plan, self.car, world.track
  local distance = track.locate(other)
  if math.abs(track.gap(self.distance, distance)) > 2 * range then
    -- It is on another stretch, and matters only if that crosses this one.
    distance = track.locate(other, self.distance)
  end
  local spot = course.spot(plan, planner.node_at(plan, distance), other)
  local ahead, driven = course.lead(plan.lanes[1], me, spot), other.controller ~= nil
  local catching_up = math.max(0, spot.along - me.along)
  if ahead < -(driven and 3 * (car.length + catching_up * car.beat) or car.length) then
    return nil
  end

  local rival = self.rivals[other.id] or { speed = spot.along, nerve = 1, misses = {} }
  local acceleration = (spot.along - rival.speed) / self.since_look
  rival.speed, rivals[other.id] = spot.along, driven and rival or nil
  local moving = spot.along > math.max(car.crawl, math.abs(spot.across))
  local starting = driven and (other.data.held or spot.along > 0 and acceleration > car.grip / 10)
  local heading = driven and moving and math.atan2(other.vy, other.vx) or spot.heading
  local hazard = new_hazard(car, ahead, spot, extent(other, heading))
  hazard.body, hazard.soft = other, other.mass < LIGHT * self.body.mass
  if driven and moving or starting then
    expect_driving(hazard, self, spot, rival, acceleration)
  else
    expect_coasting(hazard, car, spot)
  end
  return hazard
end

---Pads throw a car about, and it cannot steer in the air.
---@param plan Plan
---@param car Limits
---@param me Spot
---@param pad Pad
---@return Hazard?
local function watch_pad(plan, car, me, pad)
  local node = planner.node_at(plan, (world.track.locate(pad.x, pad.y)))
  local spot = course.spot(plan, node, { x = pad.x, y = pad.y, vx = 0, vy = 0 })
  local ahead, across = course.lead(plan.lanes[1], me, spot), 2 * pad.radius
  local hazard = new_hazard(car, ahead, spot, across - car.length, across - car.width)
  hazard.soft = true
  return ahead > 0 and hazard or nil
end

---@param self Self Its `rivals` are brought up to date.
---@param car Limits
---@param me Spot
---@return Hazard[]
function forecast.hazards(self, car, me)
  local body, hazards, rivals = self.body, {}, {}
  local range = 4 * car.length + (math.abs(me.along) + car.grip * car.beat) * 5 * car.beat
  self.rivals = self.rivals or {}
  for _, other in ipairs(world.near(body.x, body.y, range)) do
    if #hazards == MOST_HAZARDS then
      break
    elseif other ~= body then
      hazards[#hazards + 1] = watch(self, me, other, range, rivals)
    end
  end
  self.rivals = rivals
  for _, pad in ipairs(world.pads()) do
    if #hazards < 2 * MOST_HAZARDS and (pad.x - body.x) ^ 2 + (pad.y - body.y) ^ 2 < range ^ 2 then
      hazards[#hazards + 1] = watch_pad(self.plan, car, me, pad)
    end
  end
  return hazards
end

return forecast
