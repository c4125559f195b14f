-- The overlay behind the `i` key: each body's mass and size, and what is accelerating it.

local hud = require("lib/hud")
local palette = require("lib/palette")

local MOST_BODIES = 150
local HIT_LINGERS = 0.4 -- seconds; a hit lasts one tick, which is too short to see
local UP_X, UP_Y = 0.25, 0.4 -- the slant at which the vertical is drawn
local PARTS = {
  { name = "field", color = palette.cyan },
  { name = "controller", color = palette.green },
  { name = "collision", color = palette.orange },
}

local info = {}

---@alias RecentHits table<Body, { change: Vector, time: number }>

---The sideways collisions of this tick, with those that are still worth showing.
---@param before RecentHits
---@return RecentHits
function info.recent_hits(before)
  local hits = {}
  for _, body in ipairs(world.bodies()) do
    local change, last = body:contributions().collision, before[body]
    if change.x ~= 0 or change.y ~= 0 then
      hits[body] = { change = change, time = world.time }
    elseif last and world.time - last.time < HIT_LINGERS then
      hits[body] = last
    end
  end
  return hits
end

---@param x number
---@param y number
---@param change Vector
---@param unit number The length drawn for about 2 m/s².
---@param color Color
local function arrow(x, y, change, unit, color)
  local dx, dy = change.x + UP_X * change.z, change.y + UP_Y * change.z
  local size = math.sqrt(dx * dx + dy * dy)
  -- A hit is a hundred times gravity: only a logarithm fits both on the screen.
  local length = unit * math.log(1 + size / world.dt)
  if length > 0.1 * unit then
    draw.arrow(x, y, x + length * dx / size, y + length * dy / size, color, 2)
  end
end

---@param body Body
local function caption(body)
  local mass = body.mass < math.huge and string.format("%.4g kg", body.mass) or "immovable"
  if body.hull == "box" then
    return string.format("%s · %.3g × %.3g m", mass, body.length, body.width)
  end
  return string.format("%s · r %.2g m", mass, body.radius)
end

local function legend()
  local _, height = draw.size()
  local x, y = hud.MARGIN, height / 2 - 52
  hud.panel(x, y, 176, 104)
  for row, part in ipairs(PARTS) do
    draw.arrow(x + 14, y + 20 * row, x + 40, y + 20 * row, part.color, 2)
    draw.text(x + 50, y + 20 * row, part.name, { size = 14, color = palette.text })
  end
  draw.text(x + 14, y + 86, "vertical is drawn slanted", { size = 12, color = palette.dim })
end

---@param hits RecentHits
function info.draw(hits)
  local x1, y1, x2, y2 = draw.view()
  local unit = (y2 - y1) / 36
  local style = { size = 12, color = palette.text, align = "center" }
  local seen = world.near((x1 + x2) / 2, (y1 + y2) / 2, math.max(x2 - x1, y2 - y1))
  for i = 1, math.min(#seen, MOST_BODIES) do
    local body = seen[i]
    local x, y = draw.pose(body)
    local changes = body:contributions()
    changes.collision = hits[body] and hits[body].change or changes.collision
    for _, part in ipairs(PARTS) do
      arrow(x, y, changes[part.name], unit, part.color)
    end
    draw.text(x, y - body.radius - 0.6 * unit, caption(body), style)
  end
  legend()
end

return info
