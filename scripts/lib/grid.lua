-- Equal cars, lined up behind the start line.

local car_script = require("vehicles/car")
local f1tenth_script = require("vehicles/f1tenth")
local palette = require("lib/palette")

-- A road narrower than this, in metres, is a model at 1:10.
local NARROWEST_FULL_SIZE = 4
-- The distance between places on the grid, in car lengths.
local SLOT = 1.8
-- The F1TENTH car is as it was published, whatever the parameters say.
local F1TENTH = { length = 0.58, width = 0.31, mass = 3.74, grip = 9.51, top_speed = 20 }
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
    vehicle = {
      default = "point",
      choices = { "point", "car", "f1tenth" },
      about = "A point mass, or a car with tyres",
    },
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

---`world.data.vehicle` holds a choice from the start screen, or the one that a race began with.
---@param self Self The scene.
---@return string
local function kind(self)
  return world.data.vehicle or self.vehicle
end

---How much smaller than life everything is. Gravity and grip do not shrink, so a model looks and
---handles like the real thing when its speeds go by the square root of this.
---@param self Self The scene.
---@return number
function grid.scale(self)
  if self.scale > 0 then
    return math.max(self.scale, 0.001)
  end
  return (kind(self) == "f1tenth" or world.track.width < NARROWEST_FULL_SIZE) and 0.1 or 1
end

---A car's `grip`, `top_speed` and `top_spin`. A vehicle ignores them, but drivers read them.
---@param self Self The scene.
---@return BodySpec
function grid.limits(self)
  local pace = math.sqrt(grid.scale(self))
  local limits =
    { grip = self.grip, top_speed = self.top_speed * pace, top_spin = self.top_spin / pace }
  if kind(self) == "f1tenth" then
    limits.grip, limits.top_speed = F1TENTH.grip, F1TENTH.top_speed
  end
  return limits
end

---A reference to a vehicle, with some of its parameters multiplied. A mod's may lack any of them.
---@param name string
---@param script Vehicle
---@param factors table<string, number>
---@return Reference
local function scaled(name, script, factors)
  local reference = { name }
  for key, factor in pairs(factors) do
    local param = script.params and script.params[key]
    local usual = type(param) == "table" and param.default or param
    reference[key] = type(usual) == "number" and usual * factor or nil
  end
  return reference
end

---The `vehicle` of a car.
---@param self Self The scene.
---@param advantage? number Multiplies its grip.
---@return Reference|false
function grid.vehicle(self, advantage)
  if kind(self) ~= "car" then
    return kind(self) == "f1tenth"
      and scaled("f1tenth", f1tenth_script, { friction = advantage or 1 })
  end
  local limits, usual = grid.limits(self), grid.params
  local size = grid.scale(self) * self.length / usual.length.default
  return scaled("car", car_script, {
    friction = (advantage or 1) * limits.grip / usual.grip.default,
    top_speed = limits.top_speed / usual.top_speed.default,
    reverse_speed = math.sqrt(size),
    steer_rate = 1 / math.sqrt(size),
    front = size,
    rear = size,
    height = size,
    gyration = size,
  })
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
  spec.mass, spec.vehicle = self.mass * scale ^ 3, grid.vehicle(self) or nil
  if kind(self) == "f1tenth" then
    length, width, spec.mass = F1TENTH.length, F1TENTH.width, F1TENTH.mass
  end
  if self.hull == "box" then
    spec.length, spec.width, spec.height = length, width, 0.6 * width
  else
    spec.radius = 0.65 * width
  end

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
