-- Pure pursuit: it steers onto the arc through a point some way along a line. The line is
-- data/racing_line.csv, which is for harbour until you put your own in its place. On a circuit that
-- the file does not fit, it is the centre line.

local car = require("lib/car")
local handling = require("lib/vehicle/handling")
local route = require("lib/vehicle/route")

local ROWS = require("data/racing_line.csv")
-- The proportional gain on the speed error, in 1/s.
local GAIN = 8

---@type Controller
local pursuit = {
  about = "Pure pursuit of a line from a data file; a short driver to start from",
  params = {
    reach = { default = 1.2, min = 0.5, max = 5, about = "How far ahead it aims, in car lengths" },
    lead = { default = 0.15, min = 0, max = 1, unit = "s", about = "And further, by its speed" },
    damping = { default = 0.08, min = 0, max = 0.2, unit = "s", about = "Steering against spin" },
    cornering = { default = 0.7, min = 0.1, max = 1, about = "The share of its grip for turns" },
    braking = { default = 0.35, min = 0.05, max = 1, about = "And for the pedals" },
    pace = { default = 0.8, min = 0.1, max = 1, about = "The share of its top speed" },
  },
}

function pursuit.drive(self, body)
  if not world.track then
    return 0, 0
  elseif not self.line or self.line.track ~= world.track.id then
    self.line, self.node = route.read(ROWS, body.length), nil
  end
  self.chassis = handling.chassis(body, self.chassis)
  local chassis, speed = self.chassis, car.speed(body)
  local own_x, own_y, angle = car.pose(body)
  self.node = route.nearest(self.line, own_x, own_y, self.node)

  local reach = self.reach * body.length + self.lead * speed
  local x, y = route.leave_circle(self.line, self.node, own_x, own_y, reach)
  local bearing = math.atan2(y - own_y, x - own_x) - angle
  local curvature = 2 * math.sin(bearing) / reach
  local steer = math.atan((chassis.front + chassis.rear) * curvature)
  if body.vehicle then
    -- This stops the weaving that a fast car starts when it brakes.
    steer = steer + self.damping * (speed * curvature - body.spin)
  end

  local braking, top = self.braking * chassis.grip, self.pace * math.min(chassis.top_speed, 1000)
  local wanted = route.safe_speed(self.line, self.node, top, self.cornering * chassis.grip, braking)
  return steer, math.clamp(GAIN * (wanted - speed), -1.2 * braking, braking)
end

return pursuit
