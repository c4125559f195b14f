-- The yard, seen from above: a truck with a trailer, and things to drive it through.

local arena = require("lib/arena")
local hud = require("lib/hud")
local palette = require("lib/palette")

local yard = { OUTLINE = { -32, -16, 32, -16, 32, -1, -32, -1 } }

local WEIGHT = { "gravity", as = "yard" }
local DULL = { "bounce", restitution = 0.2, friction = 0.3, as = "knocks" }

---@param spec BodySpec
---@return Body
local function thing(spec)
  spec.fields, spec.responses, spec.group = spec.fields or { WEIGHT }, { DULL }, "yard"
  return world.spawn(spec)
end

local function truck()
  local cab = thing({
    name = "truck",
    x = -21,
    y = -8.5,
    length = 4,
    width = 2,
    mass = 1500,
    look = "car",
    color = palette.blue,
    controller = "keyboard",
    top_speed = 14,
    grip = 16,
  })
  local trailer = thing({
    name = "trailer",
    x = -27,
    y = -8.5,
    points = { -2.5, -1, 2.2, -1, 3.8, -0.15, 3.8, 0.15, 2.2, 1, -2.5, 1 },
    mass = 300,
    color = palette.text,
    fields = { WEIGHT, "wheels" },
  })
  local hitch = { kind = "hinge", name = "hitch", a = trailer, b = cab, x = -23.1, y = -8.5 }
  hitch.min, hitch.max = -1.3, 1.3
  world.add_joint(hitch)
  local beam = { 2, -0.7, 7, -2, 7, 2, 2, 0.7 }
  world.add_pad({ follow = cab, points = beam, look = "plain", color = "#fff6d618" })
end

---A gate that a spring pulls shut.
---@param x number
---@param y number Where it is hinged.
---@param side number 1 if it reaches up the screen from there, or -1.
local function gate(x, y, side)
  local spec = { x = x, y = y, points = { 0, 0, 0, 3.6 * side }, radius = 0.3, mass = 40 }
  spec.color, spec.ground_friction = palette.orange, 0.05
  local leaf = thing(spec)
  world.add_joint({ kind = "hinge", a = leaf, x = x, y = y, min = -1.5, max = 1.5 })
  local tip = y + 3.6 * side
  local closer = { kind = "spring", a = leaf, ax = x, ay = tip, stiffness = 150, damping = 60 }
  closer.color = "#00000000"
  world.add_joint(closer)
end

---@return table parts For `yard.tick` and `yard.draw`.
function yard.build()
  arena.fence(yard.OUTLINE)
  truck()
  local chevron = { -1.5, -2.5, 0, -2.5, 1.5, 0, 0, 2.5, -1.5, 2.5, 0, 0 }
  world.add_pad({ script = { "jump", speed = 4 }, x = -10, y = -8.5, points = chevron })
  gate(3, -12.5, 1)
  gate(3, -4.5, -1)
  for i = 0, 5 do
    local x, y = 9 + 2 * math.floor(i / 2), -9.5 + 2 * (i % 2)
    local cone = { x = x, y = y, points = { 0.4, 0, -0.25, 0.38, -0.25, -0.38 }, radius = 0.2 }
    cone.angle, cone.mass, cone.ground_friction, cone.color = i, 10, 0.6, palette.red
    thing(cone)
  end
  world.add_wall({ points = { 23, -1, 23, -5 } })
  world.add_wall({ points = { 23, -16, 23, -12 } })
  local plate = { -2, -3, 2, -3, 2, 3, -2, 3 }
  return {
    door = world.add_wall({ points = { 23, -5, 23, -12 }, color = palette.yellow }),
    plates = {
      world.add_pad({ x = 20, y = -8.5, points = plate, touch = "hull", color = palette.yellow }),
      world.add_pad({ x = 26, y = -8.5, points = plate, touch = "hull", color = palette.yellow }),
    },
  }
end

---The door is open while anything is on either plate.
---@param parts table
function yard.tick(parts)
  local open = #parts.plates[1]:bodies() + #parts.plates[2]:bodies() > 0
  local color = palette.fade(palette.yellow, open and 0.15 or 1)
  parts.door:set({ ignores = open and "yard", color = color })
end

---@param parts table
function yard.draw(parts)
  draw.ground()
  hud.captions({
    { -24, -14.5, "a hinge for a hitch" },
    { 3, -14.5, "sprung gates" },
    { parts.plates[1].x - 2, -14.5, "plates open the door" },
  }, 1)
end

return yard
