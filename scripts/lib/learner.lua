-- How a learnt driver sees the road and works the car. A controller that shares it with the task
-- `race` drives as its policy was trained.

local car = require("lib/car")

-- The scan's fan, and its range in car lengths.
local SPREAD, RANGE = math.rad(270), 30
-- The steering angle, in radians, and the acceleration, in m/s², for an action of 1.
local STEER, ACCEL = 0.4, 9
-- At speed the steering is scaled down, to keep the lateral acceleration near this, in m/s².
local SIDEWAYS = 14

local learner = {}

---The scan from right to left, and then the car's speeds along and across itself, and its spin. Each
---is about 1 at the most. The scan's square roots are taken, so that near walls stand out.
---@param body Body
---@param beams integer
---@return number[]
function learner.observe(body, beams)
  local range, cos, sin = RANGE * body.length, math.cos(body.angle), math.sin(body.angle)
  local seen, pace = car.scan(body, beams, SPREAD, range), math.sqrt(2 * ACCEL * range)
  for i = 1, beams do
    seen[i] = math.sqrt(seen[i] / range)
  end
  table.insert(seen, (body.vx * cos + body.vy * sin) / pace)
  table.insert(seen, (body.vy * cos - body.vx * sin) / pace)
  table.insert(seen, body.spin * body.length / pace)
  return seen
end

---@param body Body
---@param action number[] Steering and pedals, each from -1 to 1.
---@return number steer, number accel
function learner.pedals(body, action)
  local steer = math.min(STEER, SIDEWAYS * body.length / math.max(car.speed(body), 1) ^ 2)
  return steer * math.clamp(action[1], -1, 1), ACCEL * math.clamp(action[2], -1, 1)
end

return learner
