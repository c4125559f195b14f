-- Draws what the scene `hulls` has measured and left in `world.data`.

local hud = require("lib/hud")
local palette = require("lib/palette")
local projection = require("lib/hulls/projection")

local RULERS = { 17, 13.5, 14, -16 } -- how far to the left of the cars each axis is drawn

local diagram = {}

---@param gap number
local function verdict_color(gap)
  return gap > 0 and palette.green or palette.orange
end

---One axis as a ruler beside the cars, with the shadow of each car on it.
---@param cars Body[]
---@param number integer
---@param axis Projection
local function draw_ruler(cars, number, axis)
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
        draw.line(corner[1], corner[2], x, y, palette.fade(car.color, 0.22), 1)
      end
    end
  end
  if axis.gap > 0 then
    stretch(math.min(a[2], b[2]), math.max(a[1], b[1]), 0, palette.green, 7)
  end
  local x, y = at(high + 1, 0)
  local style = { size = 18, color = verdict_color(axis.gap), align = "center", bold = true }
  draw.text(x, y, number, style)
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

---The rulers, and each car's outline and bounding sphere.
---@param cars Body[]
function diagram.shapes(cars)
  draw.ground()
  for number, axis in ipairs(world.data.axes) do
    draw_ruler(cars, number, axis)
  end
  draw.world()
  if world.data.spheres_touch then
    draw_lens(cars[1], cars[2])
  end
  for _, car in ipairs(cars) do
    local a, b, c, d = table.unpack(projection.corners(car))
    draw.path({ a[1], a[2], b[1], b[2], c[1], c[2], d[1], d[2], a[1], a[2] }, palette.text, 1.5)
    draw.ring(car.x, car.y, car.radius, palette.fade(car.color, 0.7), 1.5)
  end
end

---The ranges on every axis, and what each kind of hull makes of them.
---@param cars Body[]
function diagram.table(cars)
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
  for i, car in ipairs(cars) do
    cell(30 + 120 * i, 0, car.name, palette.dim)
  end
  for row, axis in ipairs(data.axes) do
    cell(0, row, string.format("%d (%5.2f, %5.2f)", row, axis.x, axis.y), palette.text)
    for i, range in ipairs(axis.ranges) do
      cell(30 + 120 * i, row, string.format("%.1f to %.1f", range[1], range[2]), cars[i].color)
    end
    local outcome = axis.gap > 0 and string.format("gap %.1f", axis.gap) or "overlap"
    cell(400, row, outcome, verdict_color(axis.gap))
  end
end

return diagram
