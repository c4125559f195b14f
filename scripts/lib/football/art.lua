-- The grass, the crowd and the scoreboard of the football match.

local hud = require("lib/hud")
local level = require("lib/level")
local palette = require("lib/palette")

local VERGE, GRASS, MOWN, CHALK = "#27713f", "#2f8a4c", "#ffffff0c", "#ffffff99"
local HINTS = { red = "W A S D and space", blue = "Arrows and enter" }

local art = { COLORS = { red = palette.red, blue = palette.blue } }

---Two rows along each side. The supporters of each team sit at its end, and jump for a goal.
local function crowd()
  local leap = not world.data.playing and 0.14 or 0.03
  for seat = -27, 27 do
    for row, y in ipairs({ -14.5, -13.7, 13.7, 14.5 }) do
      local whim = (seat * 0.618 + row * 0.37) % 1
      local color = whim > 0.75 and palette.text or seat < 0 and art.COLORS.red or art.COLORS.blue
      local x, sway = 0.8 * seat + 0.3 * (row % 2), leap * math.sin(9 * world.time + 40 * whim)
      draw.circle(x, y + sway, 0.27, palette.fade(color, 0.35 + 0.4 * whim))
    end
  end
end

---@param layout Level
function art.pitch(layout)
  draw.background(palette.night)
  draw.camera({ x1 = -23, y1 = -15.2, x2 = 23, y2 = 15.2 })
  draw.ground()
  crowd()
  draw.polygon(level.named(layout.walls or {}, "boards")[1].points, VERGE)
  draw.polygon(level.named(layout.walls or {}, "lines")[1].points, GRASS)
  for x = -15, 15, 4 do
    draw.rect(x, -11, math.min(2, 16 - x), 22, MOWN)
  end
  draw.line(0, -11, 0, 11, CHALK, 2)
  draw.ring(0, 0, 3.5, CHALK, 2)
  draw.circle(0, 0, 0.2, CHALK)
  for side = -1, 1, 2 do
    draw.path({ 18 * side, -6.5, 12.5 * side, -6.5, 12.5 * side, 6.5, 18 * side, 6.5 }, CHALK, 2)
    draw.line(18 * side, -3.5, 18 * side, 3.5, CHALK, 2)
    for y = -3, 3, 0.5 do
      draw.line(18 * side, y, 20.2 * side, y, "#ffffff40", 1)
    end
    for x = 18.55, 20, 0.55 do
      draw.line(x * side, -3.5, x * side, 3.5, "#ffffff40", 1)
    end
  end
end

---A ring round each captain, which is bright once a person has taken over.
function art.captains()
  for team in pairs(art.COLORS) do
    local captain = world.find(team .. " captain")
    if captain then
      local keys, x, y = captain.data.keys, draw.pose(captain)
      local color = keys and palette.yellow or palette.fade(palette.text, 0.5)
      draw.ring(x, y, captain.radius + 0.25, color, keys and input.down(keys.kick) and 6 or 2.5)
    end
  end
end

---@param news { text: string, color: Color?, size: Tween }?
function art.scoreboard(news)
  local data, width, height = world.data, draw.size()
  local x, seconds = width / 2, math.ceil(data.clock)
  local clock = seconds > 0 and string.format("%d:%02d", seconds / 60, seconds % 60)
    or data.winner and "Full time"
    or "Next goal"
  draw.screen()
  draw.rect(x - 130, 8, 260, 48, palette.night, 10)
  draw.text(x, 32, clock, { size = 20, align = "center", mono = true })
  for team, side in pairs({ red = -1, blue = 1 }) do
    draw.rect(x + 98 * side - 26, 14, 52, 36, art.COLORS[team], 7)
    draw.text(x + 98 * side, 32, data.goals[team], { size = 26, align = "center", bold = true })
    local captain = world.find(team .. " captain")
    if captain and not captain.data.keys then
      local style = { color = art.COLORS[team], align = "center", bold = true }
      -- In a narrow window they go to the foot.
      local middle, y = x + (width > 740 and 250 or 115) * side, width > 740 and 32 or height - 60
      draw.rect(middle - 110, y - 24, 220, 48, palette.night, 10)
      draw.text(middle, y, HINTS[team] .. " to join", style)
    end
  end
  if data.winner then
    hud.banner(data.winner:gsub("^%l", string.upper) .. " wins", "N starts a new match")
  elseif news then
    local style = { size = 84 * news.size:value(), color = "#00000066", align = "center" }
    style.bold = true
    draw.text(x + 3, 0.3 * height + 4, news.text, style)
    style.color = news.color or palette.text
    draw.text(x, 0.3 * height, news.text, style)
  end
end

return art
