-- What a race shows on the screen.

local car = require("lib/car")
local format = require("lib/race_hud/format")
local hud = require("lib/hud")
local palette = require("lib/palette")

local ROW, MOST_ROWS = 24, 12
-- In pixels: in a narrower window, what is in the middle must keep below the dashboard.
local ROOMY, BELOW_DASHBOARD = 900, 204

local panels = {}

---Position, lap, times, speed and damage, at the top left of a view.
---@param racer Racer
---@param left? number Where the view starts.
function panels.dashboard(racer, left)
  local edge, top = (left or 0) + hud.MARGIN, hud.MARGIN
  local x, y, data = edge + 16, top + 12, world.data
  local best, health = format.best_lap(racer), 1 - (racer.damage or 0)
  local running = not (racer.finished or racer.retired)
  local speed = racer.body and racer.body.valid and car.speed(racer.body) or 0
  hud.panel(edge, top, 272, 142)
  hud.stat(x, y, "position", format.place(racer.position), racer.color)
  hud.stat(x + 92, y, "lap", math.min(#racer.laps + 1, data.laps) .. "/" .. data.laps)
  hud.stat(x + 184, y, "km/h", math.round(3.6 * speed))
  local time = running and world.time - racer.lap_start or racer.laps[#racer.laps]
  hud.stat(x, y + 54, "this lap", format.time(time))
  hud.stat(x + 138, y + 54, "best", format.time(best), best and palette.green or palette.dim)
  hud.bar(x, y + 110, 240, health, palette.health(health))
end

---One car's line in a table.
---@param racer Racer
---@param x number
---@param y number The middle of the row.
---@param width number
---@param marked boolean
local function row(racer, x, y, width, marked)
  local color = racer.retired and palette.dim or palette.text
  if marked then
    draw.rect(x + 5, y - ROW / 2, width - 10, ROW, palette.fade(palette.text, 0.12), 5)
  end
  draw.text(x + 28, y, racer.position, { size = 13, color = palette.dim, align = "right" })
  draw.rect(x + 36, y - 7, 4, 14, racer.color, 2)
  draw.text(x + 48, y, format.name(racer), { size = 14, color = color, bold = marked })
  local gap = format.gap(racer, world.data.cars[1])
  draw.text(x + width - 14, y, gap, { size = 13, color = color, align = "right", mono = true })
end

---The leading cars, with the watched one in the last row if it is not among them.
---@param watched Racer
---@return Racer[]
local function shown(watched)
  local _, height = draw.size()
  local rows = math.clamp(math.floor((height - 170) / ROW), 1, MOST_ROWS)
  local cars = table.move(world.data.cars, 1, math.min(#world.data.cars, rows), 1, {})
  cars[math.min(watched.position, #cars)] = watched
  return cars
end

---The order of the race, at the top right.
---@param watched Racer
function panels.standings(watched)
  local cars, longest = shown(watched), 0
  for _, racer in ipairs(cars) do
    longest = math.max(longest, #format.name(racer))
  end
  local width = 130 + 7.5 * longest
  local x = draw.size() - hud.MARGIN - width
  hud.panel(x, hud.MARGIN, width, #cars * ROW + 12)
  for i, racer in ipairs(cars) do
    row(racer, x, hud.MARGIN + 6 + (i - 0.5) * ROW, width, racer == watched or racer.seat ~= nil)
  end
end

---Three lights that come on red in turn, and go green together.
---@param to_go number Seconds until the start; negative after it.
function panels.lights(to_go)
  local width, height = draw.size()
  local x, y = width / 2, math.max(height * 0.2, width < ROOMY and BELOW_DASHBOARD or 0)
  -- They must not hide the car, which is in the middle.
  y = math.abs(y - height / 2) < 60 and height / 2 + 64 or y
  hud.panel(x - 104, y - 38, 208, 76)
  for light = 1, 3 do
    local color = to_go <= 0 and palette.green
      or to_go <= 4 - light and palette.red
      or palette.floor
    draw.circle(x + (light - 2) * 62, y, 28, palette.fade(color, 0.25))
    draw.circle(x + (light - 2) * 62, y, 22, color)
  end
end

---A short message above the car.
---@param text string
---@param color Color
---@param middle? number That of its view, on a split screen.
function panels.notice(text, color, middle)
  local width, height = draw.size()
  local half, x, y = 28 + 6.5 * #text, middle or width / 2, height * (middle and 0.3 or 0.2)
  y = math.max(y, (middle or width < ROOMY) and BELOW_DASHBOARD or 0)
  hud.panel(x - half, y - 24, 2 * half, 48)
  draw.text(x, y, text, { size = 22, color = color, align = "center", bold = true })
end

---A line of help below the car.
---@param text string
function panels.hint(text)
  local _, height = draw.size()
  hud.hint(text, math.max(0.8 * height, math.min(height / 2 + 150, height - 36)))
end

---@param watched Racer
local function headline(watched)
  local winner = world.data.cars[1]
  if watched.name ~= "player" then
    local unwon = winner.retired and "Nobody finished" or "You are out"
    return winner.finished and format.name(winner) .. " wins" or unwon
  elseif watched.retired then
    return "You are out"
  end
  return watched.position == 1 and "You win!" or "You came " .. format.place(watched.position)
end

---The final order, over a dimmed track.
---@param watched Racer
function panels.result(watched)
  local cars, window_width, window_height = shown(watched), draw.size()
  local width, height = 460, 150 + #cars * ROW
  local x, y = (window_width - width) / 2, (window_height - height) / 2
  local caption = { size = 11, color = palette.dim, align = "right", bold = true }
  draw.screen()
  draw.rect(0, 0, window_width, window_height, palette.fade(palette.night, 0.55))
  hud.panel(x, y, width, height)
  local title = { size = 30, color = palette.yellow, align = "center", bold = true }
  draw.text(x + width / 2, y + 42, headline(watched), title)
  draw.text(x + width - 124, y + 86, "BEST LAP", caption)
  draw.text(x + width - 24, y + 86, "TIME", caption)
  for i, racer in ipairs(cars) do
    local middle = y + 98 + (i - 0.5) * ROW
    row(racer, x + 10, middle, width - 20, racer == watched)
    local style = { size = 13, color = palette.dim, align = "right", mono = true }
    draw.text(x + width - 124, middle, format.time(format.best_lap(racer)), style)
  end
  local hint = { size = 13, color = palette.dim, align = "center" }
  local keys = "F8 to race again" .. (draw.has_tools() and "  ·  Tab for other scenes" or "")
  keys = world.finished and keys or "Escape to race again, or for other games"
  draw.text(x + width / 2, y + height - 26, keys, hint)
end

return panels
