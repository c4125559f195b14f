-- The single-track model run backward: the steering and the pedals that give an acceleration. It
-- steers into a slide by itself, because it works from the slip that the rear tyres should have.

local tyre = require("lib/vehicle/tyre")

-- In ticks: the shortest time in which it tries to correct the spin.
local QUICKEST = 1.5
-- The share of the grip that `toward` and `assist` ask for.
local CAUTION = 0.9
-- `toward` turns through an error of heading in this many times the car's lag.
local TURN_TIME = 2
-- The ticks between two readings of a vehicle's gauges.
local READ_EVERY = 30
-- What is read from a vehicle, and what is assumed of one that does not say.
local ASSUMED = {
  friction = 1,
  stiffness_front = 14,
  stiffness_rear = 22,
  lock = 0.6,
  steer_rate = 3,
  rear_drive = 0,
  most_accel = math.huge,
  reverse_speed = 5,
  delay = 0,
}
local PROPORTIONS = { front = 0.3, rear = 0.3, height = 0.06, gyration = 0.25 }

local handling = {}

---The parameters of a single-track vehicle, and the `grip` that it has now, in m/s². A driver
---that allows for its `delay` sets `foreseen`, and can then steer as briskly as if it had none.
---@alias Chassis table<string, any>

---@param body Body
---@param known? Chassis What this gave a tick ago. It saves reading every gauge each time.
---@return Chassis
function handling.chassis(body, known)
  local grip = body:gauge("grip") or math.min(body.grip, 200)
  if known and known.grip == grip and world.tick % READ_EVERY ~= 0 then
    return known
  end
  local chassis = { grip = grip, top_speed = body:gauge("top_speed") or body.top_speed }
  for name, value in pairs(ASSUMED) do
    chassis[name] = body:gauge(name) or value
  end
  for name, share in pairs(PROPORTIONS) do
    chassis[name] = body:gauge(name) or share * body.length
  end
  return chassis
end

---@param vx number
---@param vy number
---@param angle number
---@return number speed Negative in reverse.
---@return number slip The angle by which it travels to the left of its length.
function handling.motion(vx, vy, angle)
  local cos, sin = math.cos(angle), math.sin(angle)
  local ahead, aside = vx * cos + vy * sin, vy * cos - vx * sin
  local speed = math.sqrt(vx * vx + vy * vy)
  return ahead < 0 and -speed or speed, math.atan2(aside, math.abs(ahead))
end

---The share of its load that an axle loses when all the grip goes to the pedals.
---@param chassis Chassis
---@return number
function handling.transfer(chassis)
  return math.min(0.9, chassis.friction * chassis.height / math.min(chassis.front, chassis.rear))
end

---The greatest acceleration across the line of travel, beside `along`. With no transfer of load the
---two make a circle. With it they are less, since the lighter axle lets go first.
---@param grip number
---@param along number
---@param transfer? number
---@return number
function handling.most_across(grip, along, transfer)
  local circle = math.sqrt(math.max(0, grip * grip - along * along))
  return circle > 0 and circle * (1 - (transfer or 0) * math.abs(along) / grip) or 0
end

---The same limit the other way round: what the pedals can have, beside `across`.
---@param grip number
---@param across number
---@param transfer? number
---@return number
function handling.most_along(grip, across, transfer)
  if not transfer or transfer == 0 or math.abs(across) >= grip then
    return math.sqrt(math.max(0, grip * grip - across * across))
  end
  -- One step of Newton's method, from where an ellipse that nearly fits would put it.
  local y = math.abs(across) / grip
  local x = math.sqrt(1 - y * y * (1 - transfer * transfer)) - transfer * y
  local load, circle = 1 - transfer * x, 1 - x * x
  return grip
    * math.min(1, x + (circle * load * load - y * y) / (2 * load * (x * load + transfer * circle)))
end

---The gain on the error of spin, in 1/s.
---@param chassis Chassis
local function quickness(chassis)
  local front, rear = chassis.front, chassis.rear
  -- The tail swings on its tyres like a pendulum, at this many radians a second.
  local natural = math.sqrt(chassis.grip * chassis.stiffness_rear * front * rear / (front + rear))
    / chassis.gyration
  return math.max(
    0.1,
    math.min(2 * natural, 1 / (QUICKEST * world.dt + 2 * (chassis.foreseen and 0 or chassis.delay)))
  )
end

---The time by which the car's turn trails what `handling.steer` is asked for.
---@param chassis Chassis
---@return number
function handling.lag(chassis)
  return 3 / quickness(chassis)
end

---The steering angle for an acceleration to the left of the line of travel.
---@param chassis Chassis
---@param body Motion
---@param across number
---@param along number The acceleration that the pedals will be giving.
---@return number
function handling.steer(chassis, body, across, along)
  local front, rear, grip = chassis.front, chassis.rear, chassis.grip
  local speed, slip = handling.motion(body.vx, body.vy, body.angle)
  local wheelbase, spin = front + rear, body.spin
  -- Slow enough, the wheels simply roll where they point.
  if speed <= 0 or speed * speed < grip * wheelbase / 4 or grip == 0 then
    return math.clamp(
      wheelbase * across / math.max(speed * speed, 1e-9),
      -chassis.lock,
      chassis.lock
    )
  end
  local shift = chassis.friction * chassis.height * math.clamp(along / grip, -1, 1)
  local on_front = math.clamp((rear - shift) / wheelbase, 0.05, 0.95)
  local on_rear = 1 - on_front

  local rear_slip = rear * spin / speed - slip
  local rear_force = grip * on_rear * tyre.force(chassis.stiffness_rear * rear_slip)
  local wanted_slip = tyre.slip(across * front / wheelbase / on_rear / grip)
    / chassis.stiffness_rear
  local quick = quickness(chassis)
  local wanted_spin = across / speed + quick / 3 * (wanted_slip - rear_slip)
  local twist = quick * (wanted_spin - spin)
  local front_force = (chassis.gyration ^ 2 * twist + rear * rear_force) / front
  return slip
    + front * spin / speed
    + tyre.slip(front_force / on_front / grip) / chassis.stiffness_front
end

---Steering and pedals as a driver asks for them, but kept within what the tyres can do.
---@param chassis Chassis
---@param body Body
---@param across number
---@param along number
---@return number steer
---@return number accel
function handling.assist(chassis, body, across, along)
  local grip, transfer = CAUTION * chassis.grip, handling.transfer(chassis)
  -- The turn comes first, but it leaves the pedals a little, and the brakes more.
  local kept = math.min(math.abs(along), (along < 0 and 0.6 or 0.25) * grip)
  local most = handling.most_across(grip, kept, transfer)
  across = math.clamp(across, -most, most)
  most = handling.most_along(grip, across, transfer)
  along = math.clamp(along, -most, most)
  return handling.steer(chassis, body, across, along), along
end

---Steering and pedals for what an `update` returns. A velocity that lies behind the car is reached
---by backing up until the nose has come round.
---@param chassis Chassis
---@param body Body
---@param vx? number
---@param vy? number
---@param spin? number
---@return number steer
---@return number accel
function handling.toward(chassis, body, vx, vy, spin)
  local speed, slip = handling.motion(body.vx, body.vy, body.angle)
  local wanted, turn = speed, 0
  if vx or vy then
    wanted, turn = handling.motion(vx or body.vx, vy or body.vy, body.angle)
  end
  if wanted < 0 and not spin then
    wanted, turn = math.max(wanted, -chassis.reverse_speed / 2), turn < 0 and -math.pi or math.pi
  elseif wanted < 0 then
    turn = -turn
  elseif wanted > 0 and speed > 0 and not spin then
    turn = turn - slip
  end
  local rate = (spin or 0) + turn / (TURN_TIME * handling.lag(chassis))
  return handling.assist(chassis, body, speed * rate, (wanted - speed) / world.dt)
end

return handling
