-- The single-track model: a car as one front and one rear tyre. While they grip, it follows the
-- equations of the CommonRoad vehicle models and the F1TENTH gym. Unlike theirs, they saturate.

local handling = require("lib/vehicle/handling")
local surface = require("lib/vehicle/surface")
local tyre = require("lib/vehicle/tyre")

-- In seconds. A tick is cut into steps of at most this, so the tick rate hardly changes the path.
local STEP = 1 / 240
-- In radians of slip. A car that grips is pushed along and across its line of travel, and so loses
-- no speed in a turn. By the second angle it is pushed along and across its body, and scrubs.
local GRIPPING, SLIDING = 0.3, 0.8
local LEAST_LENGTH = 1e-3

local single_track = {}

---@return Param
local function param(min, max, unit, about)
  return { min = min, max = max, unit = unit, about = about }
end

local PARAMS = {
  friction = param(0, 5, nil, "The tyres' grip, for each unit of gravity"),
  stiffness_front = param(1, 50, "/rad", "Cornering force, for each unit of load and of friction"),
  stiffness_rear = param(1, 50, "/rad", "Below the front's, the car oversteers"),
  front = param(LEAST_LENGTH, 5, "m", "From the centre of mass to the front axle"),
  rear = param(LEAST_LENGTH, 5, "m", "From the centre of mass to the rear axle"),
  height = param(0, 2, "m", "That of the centre of mass, which shifts the load"),
  gyration = param(LEAST_LENGTH, 5, "m", "The root of the yaw inertia over the mass"),
  lock = param(0, 1, "rad", "The greatest steering angle"),
  steer_rate = param(0, 50, "rad/s", "How fast the wheels can be steered"),
  most_accel = param(0, 1000, "m/s²", "The limit of the motor and the brakes"),
  top_speed = param(0, 200, "m/s"),
  reverse_speed = param(0, 50, "m/s"),
  rear_drive = param(0, 1, nil, "At 0 the wheels are driven by their load; at 1, the rear alone"),
  delay = param(0, 1, "s", "From a command to its effect"),
  noise = param(0, 1, "m", "The standard deviation of its range rays"),
  position_noise = param(0, 1, "m", "The same, of its position by `car.pose`"),
  angle_noise = param(0, 1, "rad", "The same, of its angle"),
}

---The command that is due now. The others wait in `self.queue`.
---@param self Self
---@param command Command
---@param dt number
---@return Command
local function delayed(self, command, dt)
  local due = {}
  table.insert(self.queue, command)
  while #self.queue > math.max(0, math.round(self.delay / dt)) do
    due = table.remove(self.queue, 1)
  end
  return due
end

---The force along the wheels, as a share of the grip.
---@param self Self
---@param accel number What was asked for.
---@param speed number Negative in reverse.
---@param drag number The ground's resistance, in m/s².
---@param dt number
local function pedal(self, accel, speed, drag, dt)
  local most = math.clamp((self.top_speed - speed) / dt, 0, self.most_accel)
  local least = math.clamp((-self.reverse_speed - speed) / dt, -self.most_accel, 0)
  accel = math.clamp(accel, math.max(least, -self.grip), math.min(most, self.grip))
  return (accel - math.clamp(speed / dt + accel, -drag, drag)) / self.grip
end

---What the tyres do: the accelerations along and across the car, and of its spin.
---@param self Self
---@param push number From `pedal`.
---@param speed number Negative in reverse.
---@param slip number
---@param spin number
---@param slowest number Slip angles are found as if the car went at least this fast.
local function tyre_forces(self, push, speed, slip, spin, slowest)
  local front, rear, grip, pace = self.front, self.rear, self.grip, math.abs(speed)
  local per_speed, wheelbase = 1 / math.max(pace, slowest), front + rear
  local front_slip = (speed * self.steer - pace * slip - front * spin) * per_speed
  local rear_slip = (rear * spin - pace * slip) * per_speed
  local bias = push > 0 and self.rear_drive or 0
  local front_x, front_y =
    tyre.combine(push * (1 - bias), tyre.force(self.stiffness_front * front_slip))
  local rear_x, rear_y =
    tyre.combine(push * (1 + bias * rear / front), tyre.force(self.stiffness_rear * rear_slip))

  local shift = grip / self.gravity * self.height * (rear * front_x + front * rear_x) / wheelbase
  local on_front = math.clamp((rear - shift) / wheelbase, 0, 1)
  local on_rear = 1 - on_front
  return grip * (on_front * front_x + on_rear * rear_x),
    grip * (on_front * front_y + on_rear * rear_y),
    grip * (front * on_front * front_y - rear * on_rear * rear_y) / self.gyration ^ 2
end

---@param self Self
---@param steer number
---@param dt number
local function turn_wheels(self, steer, dt)
  local turn = math.clamp(steer, -self.lock, self.lock) - self.steer
  self.steer = self.steer + math.clamp(turn, -self.steer_rate * dt, self.steer_rate * dt)
end

---The velocity and the spin after `dt` on the ground.
---@param self table The parameters, `grip` and `gravity`. Its `steer` and `slip` are moved on.
---@param vx number
---@param vy number
---@param angle number
---@param spin number
---@param steer number
---@param accel number
---@param resistance number To rolling, for each unit of gravity.
---@param dt number
---@return number vx, number vy, number spin
function single_track.advance(self, vx, vy, angle, spin, steer, accel, resistance, dt)
  local steps = math.ceil(dt / STEP - 1e-6)
  local h = dt / steps
  -- The slower the car, the stiffer its equations. Below this speed one step would overshoot.
  local slowest = h * self.grip * math.max(self.stiffness_front, self.stiffness_rear)
  slowest = slowest * math.max(1, math.max(self.front, self.rear) ^ 2 / self.gyration ^ 2)
  for _ = 1, steps do
    turn_wheels(self, steer, h)
    if self.grip > 0 then
      local speed, slip = handling.motion(vx, vy, angle)
      local push = pedal(self, accel, speed, resistance * self.gravity, h)
      local along, across, twist = tyre_forces(self, push, speed, slip, spin, slowest)
      -- The line of travel is taken at the middle of the step.
      local travel = slip + across * h / (2 * math.max(math.abs(speed), slowest))
      local share = math.clamp((SLIDING - math.abs(slip)) / (SLIDING - GRIPPING), 0, 1)
      local axis = angle + share * math.sign(speed) * travel
      local cos, sin = math.cos(axis), math.sin(axis)
      vx, vy = vx + (along * cos - across * sin) * h, vy + (along * sin + across * cos) * h
      self.slip, spin = slip, spin + twist * h
      angle = angle + spin * h
    end
  end
  return vx, vy, spin
end

---@param self Self
local function init(self)
  self.steer, self.slip, self.queue = 0, 0, {}
end

---@type Move
local function move(self, body, command, dt, gravity)
  local traction, resistance = surface.under(body)
  self.gravity = math.max(0, gravity)
  self.grip = self.friction * traction * self.gravity
  command = delayed(self, command, dt)
  local steer, accel = command.steer or 0, command.accel or 0
  if command.vx or command.vy or command.spin then
    steer, accel = handling.toward(self, body, command.vx, command.vy, command.spin)
  end

  local vx, vy, spin = body.vx, body.vy, body.spin
  if body.grounded then
    vx, vy, spin =
      single_track.advance(self, vx, vy, body.angle, spin, steer, accel, resistance, dt)
  else
    turn_wheels(self, steer, dt)
  end
  return (vx - body.vx) / dt, (vy - body.vy) / dt, 0, (spin - body.spin) / dt
end

---A vehicle script with these values for its parameters.
---@param about string
---@param figures table<string, number> Those left out are 0.
---@return Vehicle
function single_track.new(about, figures)
  local params = {}
  for name, declared in pairs(PARAMS) do
    params[name] = table.clone(declared)
    params[name].default = figures[name] or 0
  end
  return { about = about, params = params, init = init, move = move }
end

return single_track
