-- Equal cars, lined up behind the start line.

local palette = require("lib/palette")

-- A road narrower than this, in metres, is a model at 1:10.
local NARROWEST_FULL_SIZE = 4
-- The distance between places on the grid, in car lengths.
local SLOT = 1.8
local COLORS = {
  palette.red,
  palette.blue,
  palette.green,
  palette.violet,
  palette.orange,
  palette.cyan,
  palette.pink,
  palette.text,
}

local grid = {
  ---The car, at full size. A scene lists these among its own parameters.
  params = {
    hull = { default = "box", choices = { "box", "sphere" }, about = "The cars' shape" },
    length = { default = 4.5, min = 0.1, max = 20, unit = "m" },
    width = { default = 1.9, min = 0.05, max = 10, unit = "m" },
    mass = { default = 750, min = 0.1, max = 10000, unit = "kg" },
    grip = { default = 12, min = 0.1, max = 100, unit = "m/s²" },
    top_speed = { default = 70, min = 0.5, max = 200, unit = "m/s" },
    top_spin = { default = 4, min = 0.1, max = 50, unit = "rad/s" },
    scale = { default = 0, min = 0, max = 2, about = "The cars' size; 0 suits it to the track" },
  },
}

---How much smaller than life everything is. Gravity and grip do not shrink, so a model looks and
---handles like the real thing when its speeds go by the square root of this.
---@param self Self The scene.
---@return number
function grid.scale(self)
  if self.scale > 0 then
    return math.max(self.scale, 0.001)
  end
  return world.track.width < NARROWEST_FULL_SIZE and 0.1 or 1
end

---What a controller may ask of a car.
---@param self Self The scene.
---@return BodySpec
function grid.limits(self)
  local pace = math.sqrt(grid.scale(self))
  return { grip = self.grip, top_speed = self.top_speed * pace, top_spin = self.top_spin / pace }
end

---The colour of the nth entry.
---@param index integer
---@return string
function grid.color(index)
  return COLORS[(index - 1) % #COLORS + 1]
end

---A car in its place, ready for `world.spawn` once it has a controller.
---@param self Self The scene.
---@param place integer 1 is pole position.
---@param count integer The number of cars.
---@return BodySpec
function grid.car(self, place, count)
  local track, scale, spec = world.track, grid.scale(self), grid.limits(self)
  local length, width, pace = self.length * scale, self.width * scale, math.sqrt(scale)
  if self.hull == "box" then
    spec.length, spec.width, spec.height = length, width, 0.6 * width
  else
    spec.radius = 0.65 * width
  end
  spec.mass = self.mass * scale ^ 3

  local distance = -(place - 0.5) * math.min(SLOT * length, 0.9 * track.length / count)
  local _, _, heading, _, left, right = track.sample(distance)
  local aside = math.clamp((left + right) / 2 - 1.2 * width, 0, 1.3 * width)
  spec.x, spec.y = track.point(distance, (left - right) / 2 + (place % 2 == 1 and aside or -aside))
  spec.angle, spec.color = heading, grid.color(place)
  spec.responses = {
    { "bounce", restitution = 0.3, friction = 0.1 },
    { "damage", harmless = 3 * pace, toughness = 200 * pace },
    "tally",
  }
  spec.data = { distance = track.wrap(distance), progress = distance, wall_hits = 0, car_hits = 0 }
  return spec
end

return grid
