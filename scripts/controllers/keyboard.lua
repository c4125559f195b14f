-- Keys are all or nothing, so the wheel takes a moment to turn: a tap is a small correction.

local car = require("lib/car")

---@type Controller
local keyboard = {
  about = "Throttle, brake and steering on the arrow keys or WASD",
  params = {
    wheel = { default = 0.18, min = 0.01, max = 1, unit = "s", about = "The time to full lock" },
    using = { default = "both", choices = { "both", "arrows", "wasd" }, about = "Which keys" },
  },
  keys = {
    { "up / w", "throttle" },
    { "down / s", "brake, then reverse" },
    { "left, right / a, d", "steer" },
  },
}

---@param self Self
---@param arrow string
---@param place string "@w" is where a US keyboard has w, so the four lie together on any layout.
local function held(self, arrow, place)
  local down = self.using ~= "wasd" and input.down(arrow)
  return (down or self.using ~= "arrows" and input.down(place)) and 1 or 0
end

function keyboard.init(self)
  self.steering = 0
end

function keyboard.update(self, body, dt)
  local wanted = held(self, "left", "@a") - held(self, "right", "@d")
  -- It comes back to the centre twice as fast as it leaves.
  local most = dt / self.wheel * (wanted * self.steering > 0 and 1 or 2)
  self.steering = self.steering + math.clamp(wanted - self.steering, -most, most)
  local brake = held(self, "down", "@s")
  return car.drive(body, held(self, "up", "@w") * (1 - brake), brake, self.steering)
end

return keyboard
