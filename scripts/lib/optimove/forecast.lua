-- Where the things around a car will be in the next few seconds, measured along and across its
-- racing line.

local follow = require("lib/optimove/follow")
local planner = require("lib/optimove/planner")

local MOST_HAZARDS = 8
-- A body lighter than this share of the car is only a nuisance.
local LIGHT = 0.25

-- In car widths: the space to leave beside anything.
local ELBOW_ROOM = 0.3

local forecast = { STEPS = 15 }

---@class Hazard
---@field body? Body Nil for a pad.
---@field driven? boolean Whether it is racing along the road.
---@field weight number How much it matters; 1 for a car.
---@field length number How near the centres may come, along the line.
---@field width number The same across it.
---@field ahead number[] At each step, how far it is past where the car is now.
---@field offset number[] At each step, how far it is to the left of the racing line.

---@class Spot
---@field node integer
---@field t number
---@field offset number
---@field along number The speed along the racing line.
---@field across number
---@field heading number That of the racing line.

---The time between steps.
---@param car Limits
---@return number
function forecast.interval(car)
  return car.beat / 3
end

---@param plan Plan
---@param node integer
---@param thing Body|{ x: number, y: number, vx: number, vy: number }
---@return Spot
function forecast.spot(plan, node, thing)
  local i, t, offset, dx, dy = follow.locate(plan.lanes[1], node, thing.x, thing.y)
  local along, across = thing.vx * dx + thing.vy * dy, thing.vy * dx - thing.vx * dy
  local heading = math.atan2(dy, dx)
  return { node = i, t = t, offset = offset, along = along, across = across, heading = heading }
end

---Moves `distance` along a lane from a place between two nodes.
---@param lane Lane
---@param node integer
---@param t number
---@param distance number
---@param base Lane The racing line.
---@return integer node
---@return number t
---@return number gained How far that is along the racing line.
function forecast.advance(lane, node, t, distance, base)
  local step, gained = lane.step, -t * base.step[node]
  local left = t * step[node] + math.max(0, distance)
  for _ = 1, #step do
    if left < step[node] then
      break
    end
    left, gained, node = left - step[node], gained + base.step[node], node % #step + 1
  end
  t = math.min(1, left / step[node])
  return node, t, gained + t * base.step[node]
end

---A lane's offset at a spot, and how fast that changes for a car that keeps to it.
---@param lane Lane
---@param spot Spot
---@return number offset
---@return number across
function forecast.lane_at(lane, spot)
  local from, to = lane.offset[spot.node], lane.offset[spot.node % #lane.offset + 1]
  return math.lerp(from, to, spot.t), (to - from) / lane.step[spot.node] * spot.along
end

---How far `to` is past `from` along the racing line, the short way round.
---@param base Lane
---@param from Spot
---@param to Spot
local function lead(base, from, to)
  local step, n = base.step, #base.step
  if (to.node - from.node) % n > n / 2 then
    return -lead(base, to, from)
  end
  local distance = to.t * step[to.node] - from.t * step[from.node]
  for i = from.node, from.node + (to.node - from.node) % n - 1 do
    distance = distance + step[(i - 1) % n + 1]
  end
  return distance
end

---The lane that another driver seems to be using.
---@param plan Plan
---@param car Limits
---@param spot Spot
local function likely_lane(plan, car, spot)
  local best, least = plan.lanes[1], math.huge
  for _, lane in ipairs(plan.lanes) do
    local offset, across = forecast.lane_at(lane, spot)
    local miss = math.abs(spot.offset - offset + (spot.across - across) * car.beat)
    miss = miss + car.margin * math.abs(lane.place)
    if miss < least then
      best, least = lane, miss
    end
  end
  return best
end

---A driver is expected to settle into a lane, keep accelerating as it is, and brake for corners.
---@param hazard Hazard
---@param plan Plan
---@param car Limits
---@param spot Spot
---@param acceleration number
local function expect_driving(hazard, plan, car, spot, acceleration)
  local lane, dt = likely_lane(plan, car, spot), forecast.interval(car)
  local offset, across = forecast.lane_at(lane, spot)
  local astray, drift = spot.offset - offset, spot.across - across
  local node, t, speed, gained = spot.node, spot.t, spot.along, 0
  for step = 2, forecast.STEPS do
    local most = math.sqrt(lane.limit[node] * car.grip)
    speed = math.max(speed + acceleration * dt, math.min(speed, 0.7 * most))
    speed =
      math.min(speed, math.max(most, speed - car.grip * dt), math.max(car.top_speed, spot.along))
    node, t, gained = forecast.advance(lane, node, t, speed * dt, plan.lanes[1])
    astray, drift = astray + drift * dt, drift * 0.7
    hazard.ahead[step] = hazard.ahead[step - 1] + gained
    hazard.offset[step] = math.lerp(lane.offset[node], lane.offset[node % #lane.x + 1], t) + astray
  end
end

---Anything else is expected to coast.
---@param hazard Hazard
---@param car Limits
---@param spot Spot
local function expect_coasting(hazard, car, spot)
  local dt = forecast.interval(car)
  for step = 2, forecast.STEPS do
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
  return {
    weight = 1,
    length = (car.length + length) / 2,
    width = (car.width + width) / 2 + ELBOW_ROOM * car.width,
    ahead = table.create(forecast.STEPS, ahead),
    offset = table.create(forecast.STEPS, spot.offset),
  }
end

---@param self Self
---@param car Limits
---@param me Spot
---@param other Body
---@param range number
---@return Hazard?
---@return number? speed
local function watch(self, car, me, other, range)
  local plan, track = self.plan, world.track
  local distance = track.locate(other)
  if math.abs(track.gap(self.distance, distance)) > 2 * range then
    -- It is on another stretch, and matters only if that crosses this one.
    distance = track.locate(other, self.distance)
  end
  local spot = forecast.spot(plan, planner.node_at(plan, distance), other)
  local ahead, driven = lead(plan.lanes[1], me, spot), other.controller ~= nil
  local length, width = 2 * other.radius, 2 * other.radius
  if other.hull == "box" then
    local skew = other.angle - spot.heading
    local cos, sin = math.abs(math.cos(skew)), math.abs(math.sin(skew))
    length, width = other.length * cos + other.width * sin, other.length * sin + other.width * cos
  end
  local hazard = new_hazard(car, ahead, spot, length, width)
  if ahead < -hazard.length then
    -- It is for the car behind to find a way past, so long as nobody swerves in front of it.
    local in_line = math.abs(spot.offset - me.offset) < car.width
    if
      in_line
      or not driven
      or ahead < -1.3 * car.length - 1.5 * car.beat * (spot.along - me.along)
    then
      return nil
    end
  end
  hazard.body, hazard.weight = other, other.mass < LIGHT * self.body.mass and 0.5 or 1
  if driven and spot.along > math.max(car.crawl, math.abs(spot.across)) then
    local before = self.speeds[other.id] or spot.along
    local acceleration = math.clamp((spot.along - before) / self.since_look, -car.grip, car.grip)
    hazard.driven = true
    expect_driving(hazard, plan, car, spot, acceleration)
  else
    expect_coasting(hazard, car, spot)
  end
  return hazard, spot.along
end

---Pads throw a car about, and it cannot steer in the air.
---@param hazards Hazard[]
---@param plan Plan
---@param car Limits
---@param me Spot
---@param pad Pad
local function watch_pad(hazards, plan, car, me, pad)
  local node = planner.node_at(plan, (world.track.locate(pad.x, pad.y)))
  local spot = forecast.spot(plan, node, { x = pad.x, y = pad.y, vx = 0, vy = 0 })
  local ahead = lead(plan.lanes[1], me, spot)
  if ahead > 0 then
    local across = 2 * pad.radius
    table.insert(hazards, new_hazard(car, ahead, spot, across - car.length, across - car.width))
  end
end

---@param self Self Its `speeds` are kept, to tell next time who is braking.
---@param car Limits
---@param me Spot
---@return Hazard[]
function forecast.hazards(self, car, me)
  local body, hazards, speeds = self.body, {}, {}
  local horizon = forecast.STEPS * forecast.interval(car)
  local range = (math.abs(me.along) + car.grip * horizon / 4) * horizon
  for _, other in ipairs(world.near(body.x, body.y, range)) do
    if #hazards == MOST_HAZARDS then
      break
    elseif other ~= body then
      hazards[#hazards + 1], speeds[other.id] = watch(self, car, me, other, range)
    end
  end
  self.speeds = speeds
  for _, pad in ipairs(world.pads()) do
    if #hazards < 2 * MOST_HAZARDS and (pad.x - body.x) ^ 2 + (pad.y - body.y) ^ 2 < range ^ 2 then
      watch_pad(hazards, self.plan, car, me, pad)
    end
  end
  return hazards
end

return forecast
