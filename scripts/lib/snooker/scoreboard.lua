-- The strip above the snooker table: both scores, the break, and the ball that is on.

local balls = require("lib/snooker/balls")
local hud = require("lib/hud")
local palette = require("lib/palette")
local referee = require("lib/snooker/referee")

local WIDTH, HEIGHT, COLUMN = 430, 64, 82

local scoreboard = {}

---@param frame Frame
---@param power number? While the cue is being drawn back.
function scoreboard.draw(frame, power)
  local left, top = hud.MARGIN, 10
  local x, y = left + 20, top + 10
  hud.panel(left, top, WIDTH, HEIGHT)
  for player, score in ipairs(frame.scores) do
    local color = player == frame.player and palette.yellow or palette.dim
    hud.stat(x + (player - 1) * COLUMN, y, "player " .. player, score, color)
  end
  hud.stat(x + 2 * COLUMN, y, "break", frame.run)
  hud.stat(x + 3 * COLUMN, y, "ball on", "")
  for i, kind in ipairs(frame.on == "colour" and referee.COLOURS or { frame.on }) do
    draw.circle(x + 3 * COLUMN + 25 * i - 15, y + 31, 10, balls.COLORS[kind])
    draw.ring(x + 3 * COLUMN + 25 * i - 15, y + 31, 10, palette.fade(palette.text, 0.4), 1)
  end
  if power then
    hud.bar(x, top + HEIGHT - 8, WIDTH - 40, power, palette.health(1 - power))
  end

  local help = frame.in_hand and "Drag the white anywhere in the D. " or ""
  help = help .. "Point to aim, hold the button for power, let go to strike."
  hud.hint(frame.call ~= "" and frame.call .. ".  " .. help or help)
  hud.ending()
end

return scoreboard
