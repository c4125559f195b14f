-- Keys are all or nothing, so the wheel takes a moment to turn: a tap is a small correction.

local car = require("lib/car")
local gamepad = require("lib/gamepad")
local handling = require("lib/vehicle/handling")

---@type Controller
local keyboard = {
  about = "Throttle, brake and steering on the arrow keys, WASD or a gamepad",
  params = {
    wheel = { default = 0.18, min = 0.01, max = 1, unit = "s", about = "The time to full lock" },
    using = { default = "both", choices = { "both", "arrows", "wasd" }, about = "Which keys" },
    assist = { default = true, about = "On tyres: keep within the grip, and steer into slides" },
  },
  keys = {
    { "up / w", "throttle" },
    { "down / s", "brake, then reverse" },
    { "left, right / a, d", "steer" },
    { "gamepad", "the stick steers; triggers, or A and B" },
  },
}

---@param self Self
---@param arrow string
---@param place string "@w" is where a US keyboard has w, so the four lie together on any layout.
local function held(self, arrow, place)
  local down = self.using ~= "wasd" and input.down(arrow)
  return (down or self.using ~= "arrows" and input.down(place)) and 1 or 0
end

---Whoever has only the arrows is the second player.
---@param self Self
local function pad_of(self)
  return self.using == "arrows" and 2 or 1
end

---How hard a gamepad's trigger is pulled, or the button that stands for it is pressed.
---@param self Self
---@param trigger string
---@param button string
local function pulled(self, trigger, button)
  local pad = "pad" .. pad_of(self) .. "_"
  return input.down(pad .. button) and 1 or input.axis(pad .. trigger)
end

function keyboard.init(self)
  self.steering = 0
end

---Turns the wheel, and gives the throttle and the brake.
---@param self Self
---@param dt number
local function read_keys(self, dt)
  local wanted = held(self, "left", "@a") - held(self, "right", "@d")
  wanted = math.clamp(wanted - gamepad.direction(pad_of(self)), -1, 1)
  -- It comes back to the centre twice as fast as it leaves.
  local most = dt / self.wheel * (wanted * self.steering > 0 and 1 or 2)
  self.steering = self.steering + math.clamp(wanted - self.steering, -most, most)
  local brake = math.max(held(self, "down", "@s"), pulled(self, "lefttrigger", "b"))
  return math.max(held(self, "up", "@w"), pulled(self, "righttrigger", "a")) * (1 - brake), brake
end

function keyboard.update(self, body, dt)
  local throttle, brake = read_keys(self, dt)
  return car.drive(body, throttle, brake, self.steering)
end

function keyboard.drive(self, body, dt)
  local throttle, brake = read_keys(self, dt)
  local chassis = handling.chassis(body)
  local accel = (throttle - brake) * chassis.grip
  if not self.assist then
    return self.steering * chassis.lock, accel
  end
  local at_full_lock = car.speed(body) ^ 2 * chassis.lock / (chassis.front + chassis.rear)
  return handling.assist(chassis, body, self.steering * math.min(chassis.grip, at_full_lock), accel)
end

return keyboard
