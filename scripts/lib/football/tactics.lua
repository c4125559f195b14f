-- How the computer plays football. Red attacks toward +x, and blue toward -x.

-- The goal lines are this far from the centre, and a keeper strays this far to either side.
local GOAL_LINE, KEEPERS_BEAT = 18, 2.2
-- How far ahead the ball's position is extrapolated, in seconds.
local FORESIGHT = 0.2

local tactics = {}

---@param player Body
local function forward(player)
  return player.data.team == "red" and 1 or -1
end

---The direction from a point to the ball, and how far it is.
---@param from { x: number, y: number }
---@param ball Body
---@return number dx, number dy, number distance
function tactics.toward(from, ball)
  local dx, dy = ball.x - from.x, ball.y - from.y
  local distance = math.max(math.sqrt(dx * dx + dy * dy), 1e-6)
  return dx / distance, dy / distance, distance
end

---The direction from the corner of the goal that it is aiming at to the ball.
---@param player Body
---@param ball Body
local function behind_ball(player, ball)
  local corner = 2.7 * math.sign(math.sin(0.7 * world.time + player.id))
  return tactics.toward({ x = forward(player) * (GOAL_LINE + 1), y = corner }, ball)
end

---@param player Body
---@param ball Body
local function is_nearest_of_team(player, ball)
  for _, other in ipairs(world.near(ball.x, ball.y, 3 * GOAL_LINE)) do
    if other.data.team == player.data.team and other.data.role ~= "keeper" then
      return other == player
    end
  end
  return false
end

---Where a player should run to.
---@param player Body
---@param ball Body
---@return number x, number y
function tactics.place(player, ball)
  local x, y = ball.x + FORESIGHT * ball.vx, ball.y + FORESIGHT * ball.vy
  local home = -forward(player) * (GOAL_LINE - 1.3)
  local dx, dy, distance = tactics.toward(player, ball)
  if player.data.role == "keeper" and distance > 3 then
    return home, math.clamp(0.5 * ball.y, -KEEPERS_BEAT, KEEPERS_BEAT)
  elseif player.data.role ~= "keeper" and not is_nearest_of_team(player, ball) then
    return math.lerp(x, home, 0.35), 0.4 * y - 3 * forward(player)
  end
  local back_x, back_y = behind_ball(player, ball)
  local lined_up = -(dx * back_x + dy * back_y)
  if lined_up > 0.5 then
    return x, y
  end
  -- It goes round the ball to get behind it, so as not to push it the wrong way.
  local aside = lined_up < 0.2 and (dx * back_y - dy * back_x > 0 and 2 or -2) or 0
  return x + 2 * back_x - aside * back_y, y + 2 * back_y + aside * back_x
end

---The angle at which to kick, or nil if the player is not yet behind the ball.
---@param player Body
---@param ball Body
---@return number?
function tactics.kick(player, ball)
  local dx, dy = tactics.toward(player, ball)
  local back_x, back_y = behind_ball(player, ball)
  return -(dx * back_x + dy * back_y) > 0.4 and math.atan2(-back_y, -back_x) or nil
end

return tactics
