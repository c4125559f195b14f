-- Follow the gap, with a laser scanner and no map. Each corner that it sees is widened by the room
-- that the car needs, and it heads for the deepest ray that is left.

local car = require("lib/car")
local handling = require("lib/vehicle/handling")

local SPREAD = math.rad(270)
-- The scanner's range, in car lengths.
local RANGE = 50

---@type Controller
local gap = {
  about = "Follows the gap in a laser scan; a short driver to start from",
  params = {
    beams = { default = 1080, min = 64, max = 4000, step = 1 },
    room = { default = 2, min = 0.5, max = 4, about = "Kept from corners, in car widths" },
    reach = { default = 3, min = 1, max = 10, about = "How far ahead it aims, in car lengths" },
    cornering = { default = 0.5, min = 0.1, max = 1, about = "The share of its grip for turns" },
    braking = { default = 0.25, min = 0.05, max = 1, about = "And for the pedals" },
  },
}

---Shortens the rays that pass within `room` of a corner, on its open side.
---@param rays number[]
---@param first integer
---@param last integer
---@param room number
---@param step number The angle between two rays.
local function widen_corners(rays, first, last, room, step)
  local corners, before = {}, rays[first]
  for i = first + 1, last do
    local ray = rays[i]
    if math.abs(ray - before) > room then
      local near = math.min(ray, before)
      local hidden = math.ceil(math.atan2(room, near) / step)
      local from = ray > before and i or i - hidden
      table.insert(corners, { from = from, to = from + hidden, near = near })
    end
    before = ray
  end
  for _, corner in ipairs(corners) do
    for i = math.max(corner.from, first), math.min(corner.to, last) do
      rays[i] = math.min(rays[i], corner.near)
    end
  end
end

---The longest ray. Of a run of them that all reach their range, it is the middle one.
---@param rays number[]
---@param first integer
---@param last integer
local function deepest(rays, first, last)
  local from, to, most = first, first, -1
  for i = first, last do
    local ray = rays[i]
    if ray > most then
      from, to, most = i, i, ray
    elseif ray == most and to == i - 1 then
      to = i
    end
  end
  return (from + to) / 2
end

function gap.init(self)
  self.rays = {}
end

function gap.drive(self, body)
  self.chassis = handling.chassis(body, self.chassis)
  local beams, chassis = math.floor(self.beams), self.chassis
  local rays = car.scan(body, beams, SPREAD, RANGE * body.length, { into = self.rays })
  local middle, step = (beams + 1) / 2, SPREAD / (beams - 1)
  local first = math.ceil(middle - math.pi / 2 / step)
  local last, clear = beams + 1 - first, rays[math.floor(middle)]
  widen_corners(rays, first, last, self.room * body.width, step)
  local best = deepest(rays, first, last)

  local speed = handling.motion(body.vx, body.vy, body.angle)
  local reach = self.reach * body.length + speed * speed / math.max(chassis.grip, 0.1) / 8
  local curvature = 2 * math.sin((best - middle) * step) / reach
  local braking = self.braking * chassis.grip
  local squared = self.cornering * chassis.grip / math.max(math.abs(curvature), 1e-9)
  local wanted = math.sqrt(math.min(squared, 2 * braking * clear))
  local steer = math.atan((chassis.front + chassis.rear) * curvature)
  return steer, math.clamp(8 * (wanted - speed), -2 * braking, braking)
end

return gap
