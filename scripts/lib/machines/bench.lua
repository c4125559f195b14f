-- The machines that are seen from the side: one for each kind of joint.

local hud = require("lib/hud")
local palette = require("lib/palette")

local bench = { OUTLINE = { -32, 0, 32, 0, 32, 20, -32, 20 } }

local DOWN = { "gravity", strength = 0, y = -9.81, as = "bench" }
local ROUGH = { "bounce", restitution = 0.1, friction = 0.6, as = "parts" }
local STEEL = "#8794a8"
local LIFT_TRAVEL = 11

-- stylua: ignore
local CAPTIONS = {
  { -19, 19, "rods" }, { -5, 19, "rope" }, { 1, 19, "spring" }, { 9.5, 17.2, "welds" },
  { 8, 8.5, "hinge with limits" }, { 19.5, 18, "hinge with a motor" }, { 28.5, 18, "slider" },
}

---A body that falls down the screen.
---@param spec BodySpec
---@return Body
local function part(spec)
  spec.fields, spec.responses = { DOWN }, { ROUGH }
  return world.spawn(spec)
end

---@param half number Half its length.
---@return number[]
local function bar(half)
  return { -half, 0, half, 0 }
end

---@return Body
local function wrecking_ball()
  local x, y, links = -19, 18, 10
  local dx, dy = -1.4 * math.sin(0.9), -1.4 * math.cos(0.9)
  ---@type Body
  local last
  for i = 1, links do
    local link = part({ x = x + i * dx, y = y + i * dy, radius = 0.45, mass = 4, color = STEEL })
    if last then
      world.add_joint({ kind = "rod", a = link, b = last })
    else
      world.add_joint({ kind = "rod", a = link, bx = x, by = y })
    end
    last = link
  end
  last:set({ name = "wrecking ball", radius = 1.3, color = palette.red })
  for row = 0, 6 do
    for column = 0, 2 do
      local color = (row + column) % 2 == 0 and palette.orange or palette.yellow
      local at_x, at_y = -15.5 + 1.3 * column, 0.65 + 1.3 * row
      part({ x = at_x, y = at_y, length = 1.3, width = 1.3, mass = 8, color = color })
    end
  end
  return last
end

---@return Joint
local function lantern()
  local points = { 0, 1.2, -1, 0.3, -0.7, -1, 0.7, -1, 1, 0.3 }
  local body = part({ x = -2, y = 12, points = points, mass = 10, color = palette.violet })
  return world.add_joint({ kind = "rope", a = body, ax = -2, ay = 13, bx = -5, by = 18 })
end

---@return Joint
local function bob()
  local body = part({ x = 1, y = 13, radius = 1, mass = 20, color = palette.green })
  return world.add_joint({ kind = "spring", a = body, bx = 1, by = 18, damping = 2 })
end

---@return Joint[]
local function beam()
  local welds, last = {}, nil
  for i = 1, 4 do
    local x = 4.75 + 1.9 * i
    local block = { x = x, y = 15.5, length = 1.9, width = 1.1, mass = 15, look = "crate" }
    block.color = palette.cyan
    local body = part(block)
    welds[i] = world.add_joint({ kind = "weld", a = body, b = last, x = x - 0.95, y = 15.5 })
    last = body
  end
  return welds
end

local function seesaw()
  world.spawn({ x = 8, points = { -1.2, 0, 1.2, 0, 0, 2.4 }, mass = math.huge, color = STEEL })
  local plank = { x = 8, y = 3, points = bar(5), radius = 0.4, mass = 30, color = palette.blue }
  world.add_joint({ kind = "hinge", a = part(plank), min = -0.35, max = 0.35 })
  part({ x = 4, y = 4.1, length = 1.4, width = 1.4, mass = 10, color = palette.pink })
  part({ x = 11.5, y = 9, radius = 0.8, mass = 25, color = palette.text })
end

---@return Joint
local function mill()
  local sail = { x = 19.5, y = 12, points = bar(4), radius = 0.5, mass = 20, color = palette.pink }
  local first = part(sail)
  sail.angle = math.pi / 2
  world.add_joint({ kind = "weld", a = part(sail), b = first })
  return world.add_joint({ kind = "hinge", a = first, torque = 3000 })
end

---@return Joint
local function lift()
  -- It keeps what rolls along the floor from jamming the lift.
  world.add_wall({ points = { 25.6, 0, 25.6, 3 } })
  local tray = { -2.4, 0.4, -1.8, -0.5, 1.8, -0.5, 2.4, 0.4 }
  local body = part({ x = 28.5, y = 2, points = tray, mass = 50, color = palette.green })
  part({ x = 27.6, y = 3.1, length = 1.4, width = 1.4, mass = 10, color = palette.orange })
  part({ x = 29.5, y = 2.9, length = 1, width = 1, mass = 5, color = palette.yellow })
  local up = math.pi / 2
  local rail = { kind = "slider", a = body, angle = up, min = 0, max = LIFT_TRAVEL, force = 4000 }
  return world.add_joint(rail)
end

---@return table parts For `bench.tune`.
function bench.build()
  world.add_wall({ points = bench.OUTLINE, closed = true })
  seesaw()
  return {
    ball = wrecking_ball(),
    rope = lantern(),
    spring = bob(),
    welds = beam(),
    mill = mill(),
    lift = lift(),
    rising = true,
  }
end

---Gives the machines the present values of the scene's parameters, and turns the lift at its ends.
---@param parts table
---@param values Self
function bench.tune(parts, values)
  local function set(handle, changes)
    if handle.valid then
      handle:set(changes)
    end
  end
  if parts.ball.valid and parts.ball.mass ~= values.ball then
    parts.ball:set({ mass = values.ball })
  end
  set(parts.rope, { length = values.rope })
  set(parts.spring, { stiffness = values.spring })
  set(parts.mill, { speed = values.mill })
  for _, weld in ipairs(parts.welds) do
    set(weld, { breaks = values.weld })
  end
  if parts.lift.valid then
    parts.rising = parts.lift.position < (parts.rising and LIFT_TRAVEL - 0.01 or 0.01)
    parts.lift:set({ speed = parts.rising and values.lift or -values.lift })
  end
end

function bench.draw()
  draw.ground()
  draw.polygon({ 19.2, 12, 19.8, 12, 20.6, 0, 18.4, 0 }, "#273142")
  hud.captions(CAPTIONS, 1)
end

return bench
