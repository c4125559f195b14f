-- The cameras, the display over each player's view, and the cards of the menus.

local art = require("lib/tanks/art")
local menu = require("lib/menu")
local scores = require("lib/tanks/scores")

local PIXELS_A_METRE = 16
local PLATE = "#20242ee6"

local screens = {}

---A camera on a point, in a view of this size, that keeps to the map and to whole pixels.
---@param x number
---@param y number
---@param width number
---@param height number
---@return Camera
local function camera_on(x, y, width, height)
  local map, scale = world.data.map, PIXELS_A_METRE * art.zoom()
  local function within(at, low, high, pixels)
    local half = math.min(pixels / scale, high - low) / 2
    return math.round(math.clamp(at, low + half, high - half) * scale) / scale
  end
  x, y = within(x, map.x1, map.x2, width), within(y, map.y1, map.y2, height)
  return { x = x, y = y, span = height / scale, locked = true }
end

---Drifts over the map.
function screens.tour()
  local map, turn = world.data.map, world.time / 9
  local x, y =
    (map.x1 + map.x2) / 2 + 4 * math.sin(turn), (map.y1 + map.y2) / 2 + 5 * math.cos(turn)
  draw.camera(camera_on(x, y, draw.size()))
end

---Gives each player a view, and points to the enemies that are out of it.
---@param seen { x: number, y: number }[] Where each player's tank last was.
function screens.follow(seen)
  local width, height = draw.size()
  local players, cameras, zoom = world.data.players, {}, art.zoom()
  local share, scale = width / #players, PIXELS_A_METRE * zoom
  draw.screen()
  for seat, player in ipairs(players) do
    local x, y = seen[seat].x, seen[seat].y
    if player.tank and player.tank.valid then
      x, y = draw.pose(player.tank)
    end
    local camera, middle = camera_on(x, y, share, height), (seat - 0.5) * share
    cameras[seat] = camera
    for _, body in ipairs(world.bodies()) do
      local right, down = (body.x - camera.x) * scale, (camera.y - body.y) * scale
      local out = math.max(math.abs(right) / (share / 2), math.abs(down) / (height / 2))
      if body.group == "enemy" and out > 1 then
        local at_x, at_y = middle + 0.96 * right / out, height / 2 + 0.96 * down / out
        at_y = math.max(at_y, 19 * zoom)
        draw.rect(at_x - 2.5 * zoom, at_y - 2.5 * zoom, 5 * zoom, 5 * zoom, art.INK)
        draw.rect(at_x - 1.5 * zoom, at_y - 1.5 * zoom, 3 * zoom, 3 * zoom, "#f2555a")
      end
    end
  end
  draw.cameras(cameras)
  if #players == 2 then
    draw.rect(share - zoom, 0, 2 * zoom, height, art.INK)
  end
end

---The lives, the score and the wave, along the top.
function screens.status()
  local data, zoom, width, height = world.data, art.zoom(), draw.size()
  draw.rect(0, 0, width, 14 * zoom, PLATE)
  for seat, player in ipairs(data.players) do
    local edge, inward = seat == 1 and 0 or width, seat == 1 and zoom or -zoom
    art.write(edge + 5 * inward, 3 * zoom, seat .. "P", zoom, art.PLAYERS[seat], seat - 1)
    for life = 1, player.lives do
      draw.sprite(art.SHEET, edge + (19 + 9 * life) * inward, 7 * zoom, 16 * zoom, 0, art.HEART)
    end
  end
  art.write(width / 2 - 8 * zoom, 3 * zoom, ("%06d"):format(data.score), zoom, art.WHITE, 1)
  art.write(width / 2 + 8 * zoom, 3 * zoom, "wave " .. math.max(1, data.wave), zoom, art.DIM)
  if world.time < (data.announced_until or 0) and not world.paused then
    art.write(width / 2, 0.25 * height, "wave " .. data.wave, 3 * zoom, art.WHITE, 0.5)
  end
end

---A dark card with a heading, between two heights in a menu's unit.
---@param heading string
---@param size integer
---@param top number
---@param bottom number
local function card(heading, size, top, bottom)
  local zoom = art.zoom()
  local half, middle, y = math.max(100 * zoom, 130), menu.to_screen(0, top)
  local _, foot = menu.to_screen(0, bottom)
  draw.screen()
  draw.rect(middle - half - zoom, y - zoom, 2 * (half + zoom), foot - y + 2 * zoom, "#0d111780")
  draw.rect(middle - half, y, 2 * half, foot - y, PLATE)
  draw.rect(middle - half, y, 2 * half, 2 * zoom, art.GOLD)
  art.write(middle, y + 12 * zoom, heading, size * zoom, art.GOLD, 0.5)
end

---A centred line, at a height in a menu's unit.
---@param y number
---@param text string
---@param size integer In pixels to one of the sheet's.
---@param color Color
local function line(y, text, size, color)
  local middle, level = menu.to_screen(0, y)
  art.write(middle, level - 4 * size, text, size, color, 0.5)
end

---A `lib/menu`, in the sheet's letters.
---@param choices Menu
local function list(choices)
  for i, row in ipairs(choices.rows) do
    local lit, y = i == choices.selected, choices.y - (i - 0.5) * 0.125
    line(
      y,
      lit and "> " .. row.label .. "  " or row.label,
      art.zoom(),
      lit and art.WHITE or art.DIM
    )
  end
end

---@param choices Menu
---@param newest integer? The place of the score that has just been set.
function screens.title(choices, newest)
  local small, best = math.max(1, art.zoom() - 1), scores.list()
  card("tanks", 4, 0.8, best[1] and -0.8 or -0.36)
  list(choices)
  line(-0.16, "1P: W A S D, and space to fire", small, art.PLAYERS[1])
  line(-0.24, "2P: arrows, and enter to fire", small, art.PLAYERS[2])
  for place, entry in ipairs(best) do
    local name = entry.name .. ("."):rep(scores.LONGEST_NAME + 2 - utf8.len(entry.name))
    local text = ("%d %s%06d"):format(place, name, entry.score)
    line(-0.31 - 0.08 * place, text, small, place == newest and art.GOLD or art.WHITE)
  end
end

---@param choices Menu
function screens.pause(choices)
  card("paused", 2, 0.45, -0.5)
  list(choices)
end

---@param name string? What has been typed, if the score is a high one.
function screens.ending(name)
  local zoom = art.zoom()
  local small = math.max(1, zoom - 1)
  card("game over", 2, 0.45, -0.45)
  line(0.08, world.data.score .. " points", zoom, art.WHITE)
  if name then
    local blanks = ("_"):rep(scores.LONGEST_NAME - utf8.len(name))
    line(-0.06, "A high score! Type your name.", small, art.DIM)
    line(-0.19, name .. blanks, zoom + 1, art.GOLD)
  end
  line(-0.35, "Press enter", small, art.DIM)
end

return screens
