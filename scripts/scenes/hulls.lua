-- Why a car is a box and not a sphere. Two boxes are apart if their shadows on any one of four
-- axes are apart; their bounding spheres meet much sooner.

local diagram = require("lib/hulls/diagram")
local hud = require("lib/hud")
local palette = require("lib/palette")
local projection = require("lib/hulls/projection")

local CARS = {
  { name = "red", x = -3, y = 1.5, angle = math.atan2(0.8, 0.6), color = palette.red },
  { name = "blue", x = 4, y = -5.5, angle = math.atan2(0.8, -0.6), color = palette.blue },
}
local LENGTH, WIDTH = 10, 5
local KNOB, KNOB_RADIUS = 6.6, 0.7 -- the knob ahead of a car, by which it is turned
local TURN_RATE = 1.5

---@type Scene
local hulls = {
  about = "Box hulls against bounding spheres, axis by axis",
  category = "demo",
  keys = { { "drag", "move a car, or turn it by its knob" }, { "q  e", "turn the last car held" } },
}

---@param car Body
local function knob(car)
  return car.x + KNOB * math.cos(car.angle), car.y + KNOB * math.sin(car.angle)
end

---@param self Self
local function grab(self)
  for _, car in ipairs(self.cars) do
    local dx, dy = input.world_x - car.x, input.world_y - car.y
    local cos, sin = math.cos(car.angle), math.sin(car.angle)
    local ahead, left = dx * cos + dy * sin, dy * cos - dx * sin
    if (ahead - KNOB) ^ 2 + left ^ 2 <= (2 * KNOB_RADIUS) ^ 2 then
      self.car, self.hold = car, { turning = true }
    elseif math.abs(ahead) <= car.length / 2 and math.abs(left) <= car.width / 2 then
      self.car, self.hold = car, { dx = dx, dy = dy }
    end
  end
end

---@param self Self
local function measure(self)
  local red, blue = self.cars[1], self.cars[2]
  local data, distance = world.data, math.sqrt((red.x - blue.x) ^ 2 + (red.y - blue.y) ^ 2)
  data.axes, data.gap = projection.compare(red, blue)
  data.sphere_gap = distance - red.radius - blue.radius
  data.boxes_touch, data.spheres_touch = data.gap <= 0, data.sphere_gap <= 0
end

function hulls.setup(self)
  self.cars = {}
  for i, start in ipairs(CARS) do
    local car = table.clone(start)
    -- Immovable bodies pass through each other, so these can be dragged into an overlap.
    car.length, car.width, car.height, car.mass = LENGTH, WIDTH, 1.5, math.huge
    self.cars[i] = world.spawn(car)
  end
  self.car = self.cars[1]
  measure(self)
  world.add_rule("pause")
end

function hulls.tick(self, dt)
  if world.paused then
    return
  end
  if input.pressed("mouse1") then
    grab(self)
  end
  local car, hold = self.car, self.hold
  if hold and hold.turning then
    car:set({ angle = math.atan2(input.world_y - car.y, input.world_x - car.x) })
  elseif hold then
    car:set({ x = input.world_x - hold.dx, y = input.world_y - hold.dy })
  end
  self.hold = input.down("mouse1") and hold or nil
  if input.down("q") ~= input.down("e") then
    car:set({ angle = car.angle + (input.down("q") and 1 or -1) * TURN_RATE * dt })
  end
  measure(self)
end

function hulls.draw(self)
  draw.background(palette.night)
  draw.camera({ x1 = -48, y1 = -24, x2 = 22, y2 = 18 })
  diagram.shapes(self.cars)
  for _, car in ipairs(self.cars) do
    local x, y = knob(car)
    draw.circle(x, y, KNOB_RADIUS, car.color)
    draw.ring(x, y, KNOB_RADIUS, palette.text, 1.5)
  end
  diagram.table(self.cars)
  hud.hint("Drag a car to move it, or its knob to turn it.")
end

return hulls
