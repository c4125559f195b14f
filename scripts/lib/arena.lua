-- A walled floor in the shape of any polygon.

local palette = require("lib/palette")

local arena = {}

---The outline of a rectangle about the origin, with its corners cut off.
---@param x number Half its width.
---@param y number Half its height.
---@param cut number
---@return number[]
function arena.octagon(x, y, cut)
  local a, b = x - cut, y - cut
  return { -a, -y, a, -y, x, -b, x, b, a, y, -a, y, -x, b, -x, -b }
end

---@param outline number[] `{ x1, y1, x2, y2, ... }`
---@param style? table The height, color and responses of every wall.
function arena.fence(outline, style)
  for i = 1, #outline, 2 do
    local wall, after = table.clone(style or {}), (i + 1) % #outline + 1
    wall.x1, wall.y1, wall.x2, wall.y2 =
      outline[i], outline[i + 1], outline[after], outline[after + 1]
    world.add_wall(wall)
  end
end

---@param outline number[]
---@param color? Color
function arena.draw(outline, color)
  draw.background(palette.night)
  draw.ground()
  draw.polygon(outline, color or palette.floor)
end

return arena
