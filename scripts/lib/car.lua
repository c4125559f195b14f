-- For controllers that think in pedals and a wheel, and what a driver can see.

local chance = require("lib/chance")

-- The tightest turn, in car lengths.
local TURNING_RADIUS = 1.4
-- Full lock takes this share of the grip, which leaves some for the pedals.
local STEERING_GRIP = 0.9
-- In car lengths a second.
local REVERSE_SPEED = 2
-- The turn rate at a standstill, in rad/s, so that a car with its nose to a wall can turn away.
local PIVOT = 1.2
-- A body with endless grip still needs a rate for its pedals, in m/s².
local MOST_GRIP = 200

local car = {}

---@param body Body
---@return number
function car.speed(body)
  return math.sqrt(body.vx ^ 2 + body.vy ^ 2)
end

---The shorter turn from one angle to another, positive to the left.
---@param from number
---@param to number
---@return number
function car.turn(from, to)
  return (to - from + math.pi) % (2 * math.pi) - math.pi
end

---The spin that points a body's nose along `heading` without swinging past it.
---@param body Body
---@param heading number
---@param rate? number How fast the heading itself is turning.
---@return number
function car.face(body, heading, rate)
  local turn = car.turn(body.angle, heading)
  local can_stop = math.sqrt(2 * math.min(body.grip, MOST_GRIP) / body.length * math.abs(turn))
  return (rate or 0) + math.sign(turn) * math.min(can_stop, math.abs(turn) / world.dt / 3)
end

---Turns the controls into what `update` returns. Held at a standstill, the brake reverses.
---@param body Body
---@param throttle number From 0 to 1.
---@param brake number From 0 to 1.
---@param steering number From -1 (right) to 1 (left).
---@return number vx
---@return number vy
---@return nil vz
---@return number spin
function car.drive(body, throttle, brake, steering)
  local dt, grip = world.dt, math.min(body.grip, MOST_GRIP)
  local speed = body.vx * math.cos(body.angle) + body.vy * math.sin(body.angle)
  local pedal = math.clamp(throttle, 0, 1) - math.clamp(brake, 0, 1)

  local pace = math.abs(speed)
  local lock = math.max(pace / (TURNING_RADIUS * body.length), PIVOT * math.abs(pedal))
  if pace * lock > STEERING_GRIP * grip then
    lock = STEERING_GRIP * grip / pace
  end
  local reversing = speed < 0 and pedal <= 0
  local spin = math.clamp(steering, -1, 1) * (reversing and -lock or lock)

  local spare = math.sqrt(math.max(0, grip ^ 2 - (speed * spin) ^ 2))
  speed = math.max(speed + pedal * spare * dt, -REVERSE_SPEED * body.length)
  local heading = body.angle + body.spin * dt / 2
  return speed * math.cos(heading), speed * math.sin(heading), nil, spin
end

---@param body Body
---@param name string One of its vehicle's parameters.
local function error_of(body, name)
  local deviation = body:gauge(name)
  return deviation and deviation > 0 and deviation * chance.normal() or 0
end

---Where a car takes itself to be, with its vehicle's `position_noise` and `angle_noise`.
---@param body Body
---@return number x, number y, number angle
function car.pose(body)
  local x, y = body.x + error_of(body, "position_noise"), body.y + error_of(body, "position_noise")
  return x, y, body.angle + error_of(body, "angle_noise")
end

---How far each of a fan of rays goes from the body's centre, from the driver's right to left. If
---the body's vehicle has a `noise`, each reading is off by about that many metres.
---@param body Body
---@param count integer
---@param spread number The angle between the first ray and the last.
---@param range number What a ray reads when it meets nothing.
---@param options? RayOptions|{ into: number[]? }
---@return number[]
function car.scan(body, count, spread, range, options)
  local fan = table.clone(options or {}) --[[@as FanOptions]]
  fan.count, fan.spread, fan.ignore = count, spread, body
  local distances, noise = world.fan(body.x, body.y, body.angle, range, fan), body:gauge("noise")
  for i = 1, noise and noise > 0 and count or 0 do
    distances[i] = math.clamp(distances[i] + noise * chance.normal(), 0, range)
  end
  return distances
end

---As `car.scan`, and also returns the angle of each ray.
---@param body Body
---@param count integer
---@param spread number The angle between the first ray and the last.
---@param range number What a ray reads when it meets nothing.
---@param options? RayOptions
---@return number[] distances From the body's centre.
---@return number[] angles From its nose.
function car.rays(body, count, spread, range, options)
  local angles = table.create(count, 0)
  if count > 1 then
    for i = 1, count do
      angles[i] = spread * ((i - 1) / (count - 1) - 0.5)
    end
  end
  return car.scan(body, #angles, spread, range, options), angles
end

---The other driven bodies within `range`, nearest first, as the driver sees them.
---@param body Body
---@param range number
---@return { body: Body, ahead: number, left: number }[]
function car.nearby(body, range)
  local cos, sin, seen = math.cos(body.angle), math.sin(body.angle), {}
  for _, other in ipairs(world.near(body.x, body.y, range)) do
    if other ~= body and other.controller then
      local dx, dy = other.x - body.x, other.y - body.y
      table.insert(seen, { body = other, ahead = dx * cos + dy * sin, left = dy * cos - dx * sin })
    end
  end
  return seen
end

return car
