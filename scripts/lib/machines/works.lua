-- Machines that work by themselves, seen from the side: a crane, gears, a belt, and a car on a bridge.

local hud = require("lib/hud")
local palette = require("lib/palette")

local works = {
  UPPER = { 33, 0, 60, 0, 60, 20, 33, 20 },
  LOWER = { 33, -16, 60, -16, 60, -1, 33, -1 },
}

local DOWN = { "gravity", strength = 0, y = -9.81, as = "bench" }
local ROUGH = { "bounce", restitution = 0.1, friction = 0.6, as = "parts" }
local STEEL, SHADE = "#8794a8", "#273142"
local ROAD = -10 -- the height of the bridge's ends
local CRANE_CYCLE = 16 -- seconds

-- stylua: ignore
local CAPTIONS = {
  { 41, 18.8, "a winch, and a concave bucket" }, { 54, 18.8, "gears" }, { 54, 2, "a belt" },
  { 46.5, -14.5, "sprung wheels on a bridge" },
}

---@param spec BodySpec
---@return Body
local function part(spec)
  spec.fields, spec.responses = { DOWN }, { ROUGH }
  return world.spawn(spec)
end

---@return Joint rail
---@return Joint rope
local function crane()
  local trolley = part({ x = 38, y = 17, length = 1.6, width = 0.8, mass = 80, look = "crate" })
  trolley:set({ color = palette.yellow })
  local rail = world.add_joint({ kind = "slider", a = trolley, min = -2, max = 7, force = 600 })
  local hook = part({ x = 38, y = 7, radius = 0.3, mass = 10, color = STEEL })
  local outline = { -2, 2, -1.5, 0, 1.5, 0, 2, 2, 1.55, 2, 1.15, 0.45, -1.15, 0.45, -1.55, 2 }
  local bucket = part({ x = 38, y = 2, points = outline, mass = 60, color = palette.orange })
  for side = -1, 1, 2 do
    world.add_joint({ kind = "rope", a = bucket, b = hook, ax = 38 + 1.8 * side, ay = 3.9 })
    part({ x = 38 + 0.55 * side, y = 3, mass = 8, color = palette.cyan })
  end
  return rail, world.add_joint({ kind = "rope", a = hook, b = trolley, min = 3, max = 10 })
end

local function gears()
  local x, last = 49.5, nil
  for i, radius in ipairs({ 1.2, 2.2, 0.9 }) do
    local color = ({ palette.green, palette.blue, palette.pink })[i]
    local disc = { x = x + radius, y = 14.5, radius = radius, mass = 10 * radius ^ 2 }
    disc.look, disc.color = "plain", color
    local gear = part(disc)
    world.add_joint({
      kind = "hinge",
      a = gear,
      speed = last and 0 or 1,
      torque = last and 0 or 400,
    })
    if last then
      world.add_joint({ kind = "gear", a = gear, b = last, ratio = last.radius / radius })
    end
    x, last = x + 2 * radius, gear
  end
end

---@return Body belt
---@return Body parcel The first of those on it.
local function belt()
  local band = { x = 54, y = 4, points = { -4.5, 0, 4.5, 0 }, radius = 0.6, mass = math.huge }
  band.surface_speed, band.color = 1.5, STEEL
  local ell = { { length = 1.6, width = 0.6 }, { x = -0.5, y = 0.8, length = 0.6, width = 1 } }
  part({ x = 53, y = 4.9, shapes = ell, mass = 6, color = palette.violet })
  local box = { x = 51, y = 5.2, length = 1.2, width = 1.2, mass = 5, color = palette.yellow }
  return part(band), part(box)
end

local function bridge()
  world.add_wall({ points = { 33, ROAD, 39, ROAD, 39, -16 } })
  world.add_wall({ points = { 60, ROAD, 54, ROAD, 54, -16 } })
  -- The planks are a little longer than the gap, so they hang in an arc.
  local function pin(i)
    return 39.2 + 14.6 * i / 12, ROAD - 0.15 - 0.6 * math.sin(math.pi * i / 12)
  end
  local last = nil
  for i = 0, 11 do
    local x, y = pin(i)
    local next_x, next_y = pin(i + 1)
    local points = { x, y, next_x, next_y }
    local plank = part({ points = points, radius = 0.15, mass = 20, color = palette.orange })
    world.add_joint({ kind = "hinge", a = plank, b = last, x = x, y = y })
    last = plank
  end
  local x, y = pin(12)
  world.add_joint({ kind = "hinge", a = last, x = x, y = y })
end

---@return Body chassis
---@return Joint[] wheels
local function car()
  local cabin = { points = { -1.2, 0.3, 1, 0.3, 0.5, 1.1, -0.9, 1.1 } }
  local shapes = { { length = 3.8, width = 0.7 }, cabin }
  local chassis = part({ x = 36, y = ROAD + 1.5, shapes = shapes, mass = 400, color = palette.red })
  local wheels = {}
  for i, x in ipairs({ 34.8, 37.2 }) do
    local tyre = part({ x = x, y = ROAD + 0.6, radius = 0.6, mass = 20, color = STEEL })
    local spec = { kind = "wheel", a = tyre, b = chassis, stiffness = 12000, damping = 1200 }
    spec.min, spec.max, spec.speed, spec.torque = -0.3, 0.4, -5, 700
    wheels[i] = world.add_joint(spec)
  end
  return chassis, wheels
end

---@return table parts For `works.tick`.
function works.build()
  world.add_wall({ points = works.UPPER, closed = true })
  world.add_wall({ points = works.LOWER, closed = true })
  gears()
  bridge()
  local parts = {}
  parts.rail, parts.rope = crane()
  parts.belt, parts.parcel = belt()
  parts.car, parts.wheels = car()
  return parts
end

---Runs the crane through its cycle, and turns the belt and the car back at their ends.
---@param parts table
function works.tick(parts)
  local function drive(joint, speed)
    if joint.valid and joint.speed ~= speed then
      joint:set({ speed = speed })
    end
  end
  local phase = math.floor(4 * world.time / CRANE_CYCLE) % 8
  drive(parts.rope, ({ -1.75, 0, 1.75, 0 })[1 + phase % 4])
  drive(parts.rail, phase == 1 and 1.5 or phase == 5 and -1.5 or 0)
  if parts.belt.valid and parts.parcel.valid and math.abs(parts.parcel.x - 52.75) > 2 then
    parts.belt:set({ surface_speed = parts.parcel.x < 52.75 and 1.5 or -1.5 })
  end
  if parts.car.valid and math.abs(parts.car.x - 46.5) > 9 then
    for _, wheel in ipairs(parts.wheels) do
      drive(wheel, parts.car.x < 46.5 and -5 or 5)
    end
  end
end

function works.draw()
  draw.ground()
  draw.polygon({ 34, 0, 35, 0, 35, 16.7, 46, 16.7, 46, 17.3, 34, 17.3 }, SHADE)
  draw.polygon({ 33, ROAD, 39, ROAD, 39, -16, 33, -16 }, SHADE)
  draw.polygon({ 60, ROAD, 54, ROAD, 54, -16, 60, -16 }, SHADE)
  hud.captions(CAPTIONS, 1)
end

return works
