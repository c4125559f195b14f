-- A driver that knows nothing of the track. Like a small robot with a laser scanner, it heads for
-- the most open direction, at a speed from which it could stop in the space ahead.

local car = require("lib/car")
local palette = require("lib/palette")

local COUNT, SPREAD = 31, math.rad(150)
local MIDDLE = (COUNT + 1) / 2

---@type Controller
local rays = {
  about = "Drives by range rays alone; a short driver to start from",
  params = {
    daring = { default = 0.45, min = 0.1, max = 1, about = "The share of its grip it counts on" },
    show = { default = false, about = "Paint the rays" },
  },
}

function rays.update(self, body)
  local distances, angles = car.rays(body, COUNT, SPREAD, 40 * body.length)

  -- Long rays pull the nose toward them, those ahead the most; short ones push it away.
  local pull, total, push = 0, 0, 0
  for i, distance in ipairs(distances) do
    local weight = (distance * math.cos(angles[i])) ^ 2
    pull, total = pull + weight * angles[i], total + weight
    push = push + math.sin(angles[i]) * (body.length / math.max(distance, body.width)) ^ 2
  end
  local steering = 4 * pull / math.max(total, 1e-9) - 12 * push / COUNT

  local clear = math.max(distances[MIDDLE] - body.length / 2, 0)
  local go = car.speed(body) ^ 2 <= 2 * self.daring * body.grip * (clear + body.width / 4)
  self.seen = self.show and { distances = distances, angles = angles } or nil
  return car.drive(body, go and 1 or 0, go and 0 or 1, steering)
end

function rays.draw(self)
  local x, y, _, nose = draw.pose(self.body)
  for i, distance in ipairs(self.seen and self.seen.distances or {}) do
    local angle = nose + self.seen.angles[i]
    local color = palette.fade(palette.cyan, 0.4)
    draw.line(x, y, x + distance * math.cos(angle), y + distance * math.sin(angle), color, 1)
  end
end

return rays
