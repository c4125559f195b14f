-- The sandbox's bodies. Each is only a hull with some scripts attached: copy the one you like.

local palette = require("lib/palette")

local toys = {}

---@param spec BodySpec
---@param x number
---@param y number
local function put(spec, x, y)
  spec.x, spec.y = x, y
  return world.spawn(spec)
end

---@param x number
---@param y number
function toys.vessel(x, y)
  return put({
    name = "player",
    radius = 1.2,
    mass = 120,
    color = palette.text,
    controller = "mouse",
    grip = 35,
    top_speed = 26,
  }, x, y)
end

---@param x number
---@param y number
---@param points integer
function toys.bumper(x, y, points)
  return put({
    name = "bumper",
    radius = 1.5,
    mass = math.huge,
    color = palette.yellow,
    data = { points = points },
    responses = { "elastic", { "score", points = points } },
  }, x, y)
end

---@param x number
---@param y number
function toys.hazard(x, y)
  return put({
    name = "hazard",
    radius = 1.3,
    mass = math.huge,
    color = palette.red,
    responses = { "elastic", { "game_over", by = "player", reason = "spiked" } },
  }, x, y)
end

---@param x number
---@param y number
function toys.bomb(x, y)
  return put({
    name = "bomb",
    radius = 0.9,
    mass = 30,
    color = "#3b4252",
    fields = { { "rolling", deceleration = 4 } },
    responses = { "elastic", { "explode", trigger = 7, radius = 12, speed = 28 } },
  }, x, y)
end

---@param x number
---@param y number
function toys.crate(x, y)
  return put({
    name = "crate",
    length = 2.2,
    width = 2.2,
    height = 2,
    mass = 60,
    color = "#c08a52",
    -- Asking for no motion, with little grip, is how a box scrapes to a halt.
    controller = "parked",
    grip = 6,
    responses = { { "bounce", restitution = 0.3 }, { "damage", toughness = 45 } },
  }, x, y)
end

---@param x number
---@param y number
---@param angle number
function toys.drone(x, y, angle)
  return put({
    name = "drone",
    radius = 0.8,
    mass = 30,
    angle = angle,
    color = palette.orange,
    controller = "constant",
    responses = { "elastic", "deflect" },
  }, x, y)
end

---A ball in a circular orbit.
---@param planet table A reference to the field `attractor`.
---@param distance number
---@param angle number
function toys.moon(planet, distance, angle)
  local speed = planet.radius * math.sqrt(planet.strength / distance)
  local cos, sin = math.cos(angle), math.sin(angle)
  local moon =
    { radius = 0.55, mass = 8, vx = -speed * sin, vy = speed * cos, color = palette.violet }
  return put(moon, planet.x + distance * cos, planet.y + distance * sin)
end

---@param x number
---@param y number
function toys.balloon(x, y)
  return put({
    name = "balloon",
    radius = 0.9,
    mass = 1,
    color = palette.pink,
    fields = { { "wind", strength = 0, gust = 4, period = 8 }, { "drag", rate = 1 } },
    landing = { "bounce", restitution = 0.8 },
  }, x, y)
end

---What is painted on each kind of toy, by name.
---@type table<string, fun(body: Body, x: number, y: number)>
local trimmings = {}

function trimmings.bumper(body, x, y)
  draw.text(
    x,
    y,
    body.data.points,
    { size = 15, color = palette.night, align = "center", bold = true }
  )
end

function trimmings.bomb(body, x, y)
  draw.ring(x, y, body.radius, palette.orange, 1.5)
  draw.circle(x, y, 0.3, palette.fade(palette.red, 0.65 + 0.35 * math.sin(7 * world.time)))
end

function trimmings.hazard(body, x, y)
  local star = {}
  for point = 1, 20 do
    local angle, reach = world.time + point * math.pi / 10, body.radius * (1 + 0.45 * (point % 2))
    table.insert(star, x + reach * math.cos(angle))
    table.insert(star, y + reach * math.sin(angle))
  end
  draw.polygon(star, palette.red)
  draw.circle(x, y, 0.5 * body.radius, palette.night)
end

function trimmings.balloon(body, x, y)
  local top = y - body.radius
  draw.line(x, top, x - 0.2 * body.vx, top - 1, palette.fade(palette.pink, 0.6), 1)
end

function toys.decorate()
  draw.world()
  for _, body in ipairs(world.bodies()) do
    local trim = trimmings[body.name]
    if trim then
      local x, y = draw.pose(body)
      trim(body, x, y)
    end
  end
end

return toys
