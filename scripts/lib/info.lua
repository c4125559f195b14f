-- The overlay behind the `i` key: each body's mass and size, and what is accelerating it.

local hud = require("lib/hud")
local palette = require("lib/palette")

local MOST_BODIES = 80
local HIT_LINGERS = 0.4 -- seconds; a hit lasts one tick, which is too short to see
local UP_X, UP_Y = 0.25, 0.4 -- the slant at which the vertical is drawn
local TAG_WIDTH, TAG_HEIGHT, TAG_TRIES = 70, 30, 40 -- in pixels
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

---A hit is a hundred times gravity: only a logarithm fits both on the screen.
---@param change number In m/s, over one tick.
---@param pixel number Its size in metres.
local function length_of(change, pixel)
  return 20 * pixel * math.log(1 + math.abs(change) / world.dt)
end

---@param x number
---@param y number
---@param change Vector
---@param pixel number
---@param color string
local function arrows(x, y, change, pixel, color)
  local up = math.sign(change.z) * length_of(change.z, pixel)
  if math.abs(up) > 4 * pixel then
    draw.arrow(x, y, x + UP_X * up, y + UP_Y * up, palette.fade(color, 0.6), 1)
  end
  local size = math.sqrt(change.x ^ 2 + change.y ^ 2)
  local length = length_of(size, pixel)
  if length > 2 * pixel then
    draw.arrow(x, y, x + length * change.x / size, y + length * change.y / size, color, 2.5)
  end
end

---@param body Body
local function caption(body)
  local mass = string.format(body.mass < 100 and "%.3g kg" or "%.0f kg", body.mass)
  local size = body.hull == "box" and string.format("%.3g×%.3g m", body.length, body.width)
  return body.mass < math.huge and mass or "fixed", size or string.format("r %.2f m", body.radius)
end

---The first place on a spiral round a body where a tag would hide no other tag, nor a body.
---@param x number
---@param y number
---@param radius number
---@param pixel number
---@param taken number[][] The middles of the tags so far.
local function place_tag(x, y, radius, pixel, taken)
  local width, height = TAG_WIDTH * pixel, TAG_HEIGHT * pixel
  local tag_x, tag_y = x, y
  for try = 0, TAG_TRIES do
    local angle, reach = 2.4 * try, 0.7 + 0.08 * try
    tag_x = x + (radius + reach * width) * math.sin(angle)
    tag_y = y - (radius + reach * height) * math.cos(angle)
    local clear = #world.near(tag_x, tag_y, 0.7 * height) == 0
    for _, other in ipairs(taken) do
      clear = clear and (math.abs(other[1] - tag_x) > width or math.abs(other[2] - tag_y) > height)
    end
    if clear then
      break
    end
  end
  table.insert(taken, { tag_x, tag_y })
  return tag_x, tag_y
end

---@param body Body
---@param pixel number
---@param taken number[][]
local function tag(body, pixel, taken)
  local body_x, body_y = draw.pose(body)
  local x, y = place_tag(body_x, body_y, body.radius, pixel, taken)
  local width, height = (TAG_WIDTH - 2) * pixel, (TAG_HEIGHT - 2) * pixel
  local mass, size = caption(body)
  draw.line(body_x, body_y, x, y, palette.fade(palette.text, 0.3), 1)
  draw.rect(x - width / 2, y - height / 2, width, height, palette.panel, 4 * pixel)
  draw.text(x, y + 6 * pixel, mass, { size = 11, color = palette.text, align = "center" })
  draw.text(x, y - 6 * pixel, size, { size = 11, color = palette.dim, align = "center" })
end

local function legend()
  local _, height = draw.size()
  local x, y = hud.MARGIN, height / 2 - 52
  hud.panel(x, y, 176, 104)
  for row, part in ipairs(PARTS) do
    draw.arrow(x + 14, y + 20 * row, x + 40, y + 20 * row, part.color, 2)
    draw.text(x + 50, y + 20 * row, part.name, { size = 14, color = palette.text })
  end
  draw.text(x + 14, y + 86, "thin arrows: up and down", { size = 12, color = palette.dim })
end

---@param hits RecentHits
function info.draw(hits)
  local x1, y1, x2, y2 = draw.view()
  local _, height = draw.size()
  local pixel, taken = (y2 - y1) / height, {}
  local reach = math.sqrt((x2 - x1) ^ 2 + (y2 - y1) ^ 2) / 2
  local seen = world.near((x1 + x2) / 2, (y1 + y2) / 2, reach)
  for i = 1, math.min(#seen, MOST_BODIES) do
    tag(seen[i], pixel, taken)
  end
  for i = 1, math.min(#seen, MOST_BODIES) do
    local body = seen[i]
    local x, y = draw.pose(body)
    local changes = body:contributions()
    changes.collision = hits[body] and hits[body].change or changes.collision
    for _, part in ipairs(PARTS) do
      arrows(x, y, changes[part.name], pixel, part.color)
    end
  end
  legend()
end

return info
