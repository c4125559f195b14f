-- Why a car is a box and not a sphere. Two boxes are apart if their shadows on any one of four
-- axes are apart; their bounding spheres meet much sooner.

local hud = require("lib/hud")
local palette = require("lib/palette")
local projection = require("lib/projection")

local CARS = {
  { name = "red", x = -3, y = 1.5, angle = math.atan2(0.8, 0.6), color = palette.red },
  { name = "blue", x = 4, y = -5.5, angle = math.atan2(0.8, -0.6), color = palette.blue },
}
local LENGTH, WIDTH = 10, 5
local HANDLE, HANDLE_RADIUS = 6.6, 0.7 -- the knob ahead of a car, by which it is turned
local RULERS = { 17, 13.5, 14, -16 } -- how far to the left of the cars each axis is drawn
local TURN_RATE = 1.5

---@type Scene
local hulls = {
  about = "Box hulls against bounding spheres, axis by axis",
  keys = { { "drag", "move a car, or turn it by its knob" }, { "q  e", "turn the last car held" } },
}

---@param car Body
local function knob(car)
  return car.x + HANDLE * math.cos(car.angle), car.y + HANDLE * math.sin(car.angle)
end

---@param self Self
local function grab(self)
  for _, car in ipairs(self.cars) do
    local dx, dy = input.world_x - car.x, input.world_y - car.y
    local cos, sin = math.cos(car.angle), math.sin(car.angle)
    local ahead, left = dx * cos + dy * sin, dy * cos - dx * sin
    if (ahead - HANDLE) ^ 2 + left ^ 2 <= (2 * HANDLE_RADIUS) ^ 2 then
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
end

function hulls.tick(self, dt)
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

---@param gap number
local function verdict_color(gap)
  return gap > 0 and palette.green or palette.orange
end

---One axis as a ruler beside the cars, with the shadow of each car on it.
---@param cars Body[]
---@param number integer
local function draw_ruler(cars, number)
  local axis = world.data.axes[number]
  local middle_x, middle_y = (cars[1].x + cars[2].x) / 2, (cars[1].y + cars[2].y) / 2
  local offset = middle_y * axis.x - middle_x * axis.y + RULERS[number]
  local function at(along, aside)
    return along * axis.x - (offset + aside) * axis.y, along * axis.y + (offset + aside) * axis.x
  end
  local function stretch(from, to, aside, color, width)
    local x, y = at(from, aside)
    local x2, y2 = at(to, aside)
    draw.line(x, y, x2, y2, color, width)
  end
  local a, b = axis.ranges[1], axis.ranges[2]
  local low, high = math.min(a[1], b[1]) - 1.5, math.max(a[2], b[2]) + 1.5
  stretch(low, high, 0, palette.dim, 1)
  for i, car in ipairs(cars) do
    local range = axis.ranges[i]
    stretch(range[1], range[2], 0.8 * i - 1.2, car.color, 5)
    for _, corner in ipairs(projection.corners(car)) do
      local along = corner[1] * axis.x + corner[2] * axis.y
      if math.min(along - range[1], range[2] - along) < 1e-6 then
        local x, y = at(along, 0)
        draw.line(corner[1], corner[2], x, y, palette.fade(CARS[i].color, 0.22), 1)
      end
    end
  end
  if axis.gap > 0 then
    stretch(math.min(a[2], b[2]), math.max(a[1], b[1]), 0, palette.green, 7)
  end
  local x, y = at(high + 1, 0)
  draw.text(
    x,
    y,
    number,
    { size = 18, color = verdict_color(axis.gap), align = "center", bold = true }
  )
end

---The lens in which two equal bounding spheres overlap.
---@param a Body
---@param b Body
local function draw_lens(a, b)
  local toward = math.atan2(b.y - a.y, b.x - a.x)
  local half_angle = math.acos(math.clamp(1 + world.data.sphere_gap / (2 * a.radius), 0, 1))
  local points = {}
  for side, car in ipairs({ a, b }) do
    for step = -12, 12 do
      local angle = toward + (side - 1) * math.pi + half_angle * step / 12
      table.insert(points, car.x + car.radius * math.cos(angle))
      table.insert(points, car.y + car.radius * math.sin(angle))
    end
  end
  draw.polygon(points, palette.fade(palette.orange, 0.4))
end

local function draw_table()
  local data, x, y = world.data, hud.MARGIN + 16, hud.MARGIN + 14
  local function cell(column, row, text, color)
    draw.text(x + column, y + 76 + 24 * row, text, { size = 13, color = color, mono = true })
  end
  local function verdict(gap)
    return gap > 0 and string.format("%.2f m gap", gap) or "hit", verdict_color(gap)
  end
  hud.panel(hud.MARGIN, hud.MARGIN, 500, 208)
  hud.stat(x, y, "boxes", verdict(data.gap))
  hud.stat(x + 180, y, "bounding spheres", verdict(data.sphere_gap))
  cell(0, 0, "  axis", palette.dim)
  for i, car in ipairs(CARS) do
    cell(30 + 120 * i, 0, car.name, palette.dim)
  end
  for row, axis in ipairs(data.axes) do
    cell(0, row, string.format("%d (%5.2f, %5.2f)", row, axis.x, axis.y), palette.text)
    for i, range in ipairs(axis.ranges) do
      cell(30 + 120 * i, row, string.format("%.1f to %.1f", range[1], range[2]), CARS[i].color)
    end
    local outcome = axis.gap > 0 and string.format("gap %.1f", axis.gap) or "overlap"
    cell(400, row, outcome, verdict_color(axis.gap))
  end
end

function hulls.draw(self)
  draw.background(palette.night)
  draw.camera({ x1 = -48, y1 = -24, x2 = 22, y2 = 18 })
  draw.ground()
  for number = 1, #RULERS do
    draw_ruler(self.cars, number)
  end
  draw.world()
  if world.data.spheres_touch then
    draw_lens(self.cars[1], self.cars[2])
  end
  for i, car in ipairs(self.cars) do
    local x, y = knob(car)
    local a, b, c, d = table.unpack(projection.corners(car))
    draw.path({ a[1], a[2], b[1], b[2], c[1], c[2], d[1], d[2], a[1], a[2] }, palette.text, 1.5)
    draw.ring(car.x, car.y, car.radius, palette.fade(CARS[i].color, 0.7), 1.5)
    draw.circle(x, y, HANDLE_RADIUS, car.color)
    draw.ring(x, y, HANDLE_RADIUS, palette.text, 1.5)
  end
  draw_table()
  hud.hint("Drag a car to move it, or its knob to turn it.")
end

return hulls
