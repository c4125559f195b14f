-- The ground under a vehicle. A pad notes it in the body's `data` for as long as the body stays.

-- The width of the stroke that hides a pad's usual outline, in pixels.
local RIM = 4

local surface = {}

---The pad's `stay`, for a script with the parameters `traction` and `resistance`. Where pads
---overlap, the most slippery counts.
---@param self Self
---@param body Body
function surface.stay(self, body)
  local known = body.data.surface
  if
    body.vehicle and not (known and known.tick == world.tick and known.traction < self.traction)
  then
    body.data.surface =
      { tick = world.tick, traction = self.traction, resistance = self.resistance }
  end
end

---Paints a pad over, unless it has been given a colour or a look.
---@param pad Pad
---@param color Color
function surface.draw(pad, color)
  if pad.color or pad.look then
    return
  end
  draw.ground()
  local points, cos, sin = pad.points, math.cos(pad.angle), math.sin(pad.angle)
  if not points then
    draw.ring(pad.x, pad.y, pad.radius, color, RIM)
    return draw.circle(pad.x, pad.y, pad.radius, color)
  end
  for i = 1, #points, 2 do
    local x, y = points[i], points[i + 1]
    points[i], points[i + 1] = pad.x + x * cos - y * sin, pad.y + x * sin + y * cos
  end
  draw.polygon(points, color)
  draw.path(table.move(points, 1, 2, #points + 1), color, RIM)
end

---@param body Body
---@return number traction The share of their grip that tyres have here.
---@return number resistance To rolling, for each unit of gravity.
function surface.under(body)
  local known = body.data.surface
  if known and known.tick == world.tick - 1 then
    return math.max(0, known.traction), math.clamp(known.resistance, 0, math.max(0, known.traction))
  end
  return 1, 0
end

return surface
