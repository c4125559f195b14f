-- Keeping the players' cars in view, and easy to find.

local palette = require("lib/palette")

local players = {}

---The players' cars, by seat.
---@return Racer[]
function players.seated()
  local seated = {}
  for _, racer in ipairs(world.data.cars) do
    if racer.seat or racer.name == "player" then
      seated[racer.seat or 1] = racer
    end
  end
  return seated
end

---Widens a camera that follows one body until `other` is in view too.
---@param camera Camera
---@param other Body
function players.take_in(camera, other)
  local width, height = draw.size()
  local x, y = draw.pose(camera.follow --[[@as Body]])
  local other_x, other_y = draw.pose(other)
  local dx, dy = other_x - x, other_y - y
  camera.x, camera.y = dx / 2, dy / 2
  camera.span = camera.span + 1.5 * math.max(math.abs(dy), math.abs(dx) * height / width)
end

---A pointer over a car, the same size at any zoom.
---@param body Body
---@param color string
---@param label string
---@param span? number The height of the view, in metres, if the screen is split.
function players.mark(body, color, label, span)
  local _, bottom, _, top = draw.view()
  local _, height = draw.size()
  local pixel, x, y = (span or top - bottom) / height, draw.pose(body)
  local function pointer(tip, size, paint)
    local half, base = size * pixel, tip + 1.4 * size * pixel
    draw.polygon({ x, tip, x - half, base, x + half, base }, paint)
  end
  y = y + 1.25 * body.radius + 6 * pixel
  draw.world()
  pointer(y - 3 * pixel, 11.5, palette.fade(palette.night, 0.7))
  pointer(y, 8, color)
  draw.rect(x - 19 * pixel, y + 15 * pixel, 38 * pixel, 18 * pixel, palette.panel, 5 * pixel)
  draw.text(x, y + 24 * pixel, label, { size = 13, color = color, align = "center", bold = true })
end

return players
