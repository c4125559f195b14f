-- Loose balls, for scenes and for the `+` and `-` keys.

local palette = require("lib/palette")

-- By density, lowest first.
local COLORS = { palette.cyan, palette.green, palette.blue, palette.violet, palette.pink }

local balls = {}

---A ball of random size and density, ready for `world.spawn` once it has a place.
---@param size number The typical radius.
---@param mass number The typical mass.
---@return BodySpec
function balls.random(size, mass)
  local scale, stuff = 0.6 + 0.8 * math.random(), math.random(#COLORS)
  return {
    radius = size * scale,
    mass = mass * scale ^ 3 * stuff / 3,
    color = COLORS[stuff],
    fields = { "rolling" },
    landing = { "bounce", restitution = 0.5 },
  }
end

---The newest movable sphere that has neither a name nor a controller.
---@return Body?
function balls.newest()
  local bodies = world.bodies()
  for i = #bodies, 1, -1 do
    local body = bodies[i]
    local loose = body.valid and body.mass < math.huge and not (body.name or body.controller)
    if loose and body.hull == "sphere" then
      return body
    end
  end
  return nil
end

return balls
