-- Paint for pads, so that each looks like what it does. One that was given a colour or a look keeps it.

local pad_art = {}

---Covers a pad with one colour. Says whether it did.
---@param pad Pad
---@param color Color
---@return boolean
function pad_art.fill(pad, color)
  if pad.color or pad.look then
    return false
  end
  draw.ground()
  local points, cos, sin = pad.points, math.cos(pad.angle), math.sin(pad.angle)
  if not points then
    draw.circle(pad.x, pad.y, 1.02 * pad.radius, color)
    return true
  end
  local placed = {}
  for i = 1, #points + 2, 2 do
    local x, y = points[(i - 1) % #points + 1], points[i % #points + 1]
    placed[i], placed[i + 1] = pad.x + x * cos - y * sin, pad.y + x * sin + y * cos
  end
  draw.polygon(placed, color)
  draw.path(placed, color, 4)
  return true
end

return pad_art
