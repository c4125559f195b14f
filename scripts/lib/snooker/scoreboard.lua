-- What is shown round the snooker table: the scores, the ball that is on, the spin, and what to do.

local balls = require("lib/snooker/balls")
local cue = require("lib/snooker/cue")
local hud = require("lib/hud")
local palette = require("lib/palette")
local referee = require("lib/snooker/referee")

local WIDTH, HEIGHT, COLUMN = 430, 64, 82
local HELP = {
  aiming = "Point to aim, with shift finely. Hold the button for power, and let go to strike.",
  spinning = "High follows through, low screws back, and the sides bend the way off a cushion.",
  swinging = "Let go to strike. A right click puts the cue down.",
  thinking = "The computer is thinking.",
}

local scoreboard = {}

---@param sides string[] Who plays for each.
---@param player integer
local function name_of(sides, player)
  if (sides[1] == "person") == (sides[2] == "person") then
    return "player " .. player
  end
  return sides[player] == "person" and "you" or "computer"
end

---@param frame Frame
---@param sides string[]
---@return string
function scoreboard.result(frame, sides)
  local name = name_of(sides, frame.winner or frame.player)
  return name .. (name == "you" and " win" or " wins")
end

---A large white, with a mark where the tip will meet it.
---@param hand Cue
function scoreboard.draw_dial(hand)
  local x, y, radius = cue.DIAL.x, cue.DIAL.y, cue.DIAL.radius
  draw.world()
  draw.circle(x, y, radius, balls.COLORS.cue)
  draw.line(x - radius, y, x + radius, y, "#00000028", 1)
  draw.line(x, y - radius, x, y + radius, "#00000028", 1)
  draw.circle(x + hand.side * radius, y + hand.top * radius, 0.2 * radius, "#3d8fd6")
  local style = { size = 11, color = palette.dim, bold = true, align = "right" }
  draw.text(x - 1.3 * radius, y, "SPIN", style)
end

---@param frame Frame
---@param sides string[]
---@param phase string
---@param power number? While the cue is being drawn back.
function scoreboard.draw(frame, sides, phase, power)
  local left, top = hud.MARGIN, 6
  local x, y = left + 20, top + 10
  hud.panel(left, top, WIDTH, HEIGHT)
  for player, score in ipairs(frame.scores) do
    local color = player == frame.player and palette.yellow or palette.dim
    hud.stat(x + (player - 1) * COLUMN, y, name_of(sides, player), score, color)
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

  if frame.winner and not world.finished then
    local title = scoreboard.result(frame, sides):gsub("^%l", string.upper)
    return hud.banner(title, "Escape for another frame, or other games")
  end
  local in_hand = frame.in_hand and phase == "aiming" and "Drag the white anywhere in the D. " or ""
  local call = frame.call ~= "" and phase ~= "rolling" and frame.call .. ". " or ""
  local help = call .. in_hand .. (HELP[phase] or "")
  if help ~= "" then
    hud.hint(help)
  end
  hud.ending()
end

return scoreboard
