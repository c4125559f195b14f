-- Getting going again: turning round after a spin, and backing out when wedged.

local cars = require("lib/car")
local handling = require("lib/vehicle/handling")

-- In radians. Further off the road's direction than this, a slow car stops racing to turn.
local CROOKED, STRAIGHT = 0.8, 0.25
-- In `car.beat`s: how long it stands still before it backs out, and the mean time spent doing so.
local PATIENCE, BACKING_OUT = 3, 2

local recovery = {}

---Creeps along the road while moving to an offset from its centre, and turns to face along it.
---Returns what `update` does, or on tyres what `drive` does.
---@param self Self
---@param car Limits
---@param speed number
---@param share? number The offset, as a share of the road's half width. Nil keeps it.
---@return number, number, nil, number?
function recovery.creep(self, car, speed, share)
  local body, track = self.body, world.track
  local distance, offset, left, right = track.locate(body, self.distance)
  local _, _, heading = track.sample(distance)
  local middle, half = (left - right) / 2, math.max(0, (left + right) / 2 - car.width)
  local goal = middle + (share and share * half or math.clamp(offset - middle, -half, half))
  local across = math.clamp((goal - offset) / car.beat, -2 * car.crawl, 2 * car.crawl)
  if car.chassis then
    -- Wheels cannot move sideways. The nose swings round as the car rolls, forward or back.
    local turn = cars.turn(body.angle, heading + math.atan(across / speed) / 2)
    local vx, vy = speed * math.cos(body.angle), speed * math.sin(body.angle)
    return handling.toward(car.chassis, body, vx, vy, 2 * turn / (car.beat + 4 * car.chassis.delay))
  end
  local cos, sin = math.cos(heading), math.sin(heading)
  return speed * cos - across * sin, speed * sin + across * cos, nil, cars.face(body, heading)
end

---Sets `self.rescue` to the speed and offset to creep at, or to nil if all is well.
---@param self Self
---@param car Limits
function recovery.look(self, car)
  local body, lane = self.body, self.plan.lanes[self.lane]
  local speed = cars.speed(body)
  local stalled = speed < car.crawl / 2 and not body.data.held
  self.stalled = stalled and self.stalled + self.since_look or 0
  if self.stalled > PATIENCE * car.beat then
    -- Chance breaks the tie between two cars that are in each other's way.
    local speed_out = self.rescue and self.rescue.speed < 0 and car.crawl or -2 * car.crawl
    local ends = world.time + BACKING_OUT * car.beat * (0.5 + math.random())
    self.rescue = { speed = speed_out, share = 2 * math.random() - 1, ends = ends }
    self.stalled = 0
  elseif not self.rescue or world.time > self.rescue.ends then
    local heading = math.atan2(-lane.nx[self.node], lane.ny[self.node])
    local skew = math.abs(cars.turn(body.angle, heading))
    local crooked = skew > (self.rescue and STRAIGHT or CROOKED) and body.hull == "box"
    local slow = speed < 3 * car.crawl
    self.rescue = crooked and slow and { speed = car.crawl, share = 0, ends = 0 } or nil
  end
end

return recovery
