-- A first driver to copy and improve: it chases a point on the centre line, and brakes for the
-- bends that it can see coming. It pays no heed to other cars.

local car = require("lib/car")

local SAMPLES = 24
-- The least distance from the point that it chases to a wall, in car widths.
local CLEARANCE = 1.5

---@type Controller
local follower = {
  about = "Follows the centre line; a short driver to start from",
  params = {
    daring = { default = 0.7, min = 0.1, max = 1.5, about = "The share of its grip it counts on" },
  },
}

function follower.update(self, body)
  local track = world.track
  if not track then
    return 0, 0
  end
  local distance = track.locate(body)

  -- For each bend within braking distance: how fast can we be now, and still slow down for it?
  local grip, speed = self.daring * math.clamp(body.grip, 0.1, 200), math.min(body.top_speed, 1000)
  local reach = car.speed(body) ^ 2 / grip + body.length
  for i = 0, SAMPLES do
    local ahead = reach * (i / SAMPLES) ^ 2
    local _, _, _, curvature = track.sample(distance + ahead)
    speed = math.min(speed, math.sqrt(grip / math.max(math.abs(curvature), 1e-6) + grip * ahead))
  end

  -- A centre line need not run down the middle, so the point is moved off a wall that is close.
  local goal = distance + body.length + car.speed(body) ^ 2 / grip / 30
  local _, _, _, _, left, right = track.sample(goal)
  local clear = math.min(CLEARANCE * body.width, (left + right) / 2)
  self.x, self.y = track.point(goal, math.max(clear - right, math.min(left - clear, 0)))
  local heading = math.atan2(self.y - body.y, self.x - body.x)
  -- Asking for only a little more speed than it has leaves the host some grip to steer with.
  speed = math.min(speed, car.speed(body) + 2 * grip * world.dt)
  return speed * math.cos(heading), speed * math.sin(heading)
end

function follower.draw(self)
  if self.x then
    draw.ring(self.x, self.y, self.body.width / 4, self.body.color, 2)
  end
end

return follower
