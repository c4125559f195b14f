-- The rules of snooker, without the free ball and the miss. The colour that the cue ball hits
-- first counts as the one nominated. Nothing here looks at the world, so it is easy to test.

local LEAST_PENALTY = 4

local referee = {
  VALUES = { red = 1, yellow = 2, green = 3, brown = 4, blue = 5, pink = 6, black = 7 },
  COLOURS = { "yellow", "green", "brown", "blue", "pink", "black" },
}

---@class Frame
---@field scores integer[]
---@field player integer Whose turn it is, 1 or 2.
---@field run integer The points of the present break.
---@field on string "red", "colour" (any, after a red), or the colour that is next to be cleared.
---@field reds integer How many are left.
---@field in_hand boolean The cue ball may be put anywhere in the D.
---@field call string What the referee last said.
---@field fouled boolean? Whether the last shot was a foul, so that the player may refuse the table.
---@field winner integer?

---@param reds? integer
---@return Frame
function referee.new_frame(reds)
  local frame = { scores = { 0, 0 }, player = 1, run = 0, on = "red", in_hand = true, call = "" }
  frame.reds = reds or 15
  return frame
end

---Whether a ball of this kind may be hit first.
---@param frame Frame
---@param kind string
---@return boolean
function referee.is_on(frame, kind)
  return kind == frame.on or frame.on == "colour" and table.find(referee.COLOURS, kind) ~= nil
end

---After a foul, hands the table back to the player who made it.
---@param frame Frame
function referee.play_again(frame)
  frame.player, frame.fouled, frame.call = 3 - frame.player, nil, "Asked to play again"
end

---@param target string
---@param first string?
---@param potted string[]
---@return string? foul
---@return integer penalty
local function find_foul(target, first, potted)
  local foul, penalty = nil, math.max(LEAST_PENALTY, referee.VALUES[target] or 0)
  if first ~= target then
    foul = first and "hit " .. first .. " first" or "no ball hit"
    penalty = math.max(penalty, referee.VALUES[first] or 0)
  end
  for _, ball in ipairs(potted) do
    if ball ~= target then
      foul = foul or (ball == "cue" and "in-off" or "potted " .. ball)
      penalty = math.max(penalty, referee.VALUES[ball] or 0)
    end
  end
  return foul, penalty
end

---@param frame Frame
---@param scored boolean
local function next_ball(frame, scored)
  if frame.on == "red" and scored then
    return "colour"
  elseif frame.on == "red" or frame.on == "colour" then
    return frame.reds > 0 and "red" or "yellow"
  end
  -- A colour's value is one more than its place in the list, so it points at the next.
  return scored and referee.COLOURS[referee.VALUES[frame.on]] or frame.on
end

---The first score or foul on the last black ends the frame, unless that leaves it level.
---@param frame Frame
local function settle(frame)
  if frame.scores[1] == frame.scores[2] then
    frame.in_hand, frame.call = true, "Level: the black is spotted again"
  else
    frame.winner = frame.scores[1] > frame.scores[2] and 1 or 2
  end
end

---Brings the frame up to date once the balls have stopped.
---@param frame Frame
---@param first string? The kind of ball that the cue ball hit first.
---@param potted string[] The kinds that fell, "cue" among them.
function referee.judge(frame, first, potted)
  local target = frame.on == "colour" and first ~= "red" and first or frame.on
  local foul, penalty = find_foul(target, first, potted)
  local points = foul and 0 or #potted * referee.VALUES[target]
  local opponent = 3 - frame.player
  for _, ball in ipairs(potted) do
    frame.reds = frame.reds - (ball == "red" and 1 or 0)
  end
  frame.in_hand = table.find(potted, "cue") ~= nil
  frame.call = foul and string.format("Foul, %d away: %s", penalty, foul) or ""
  frame.fouled = foul and frame.on ~= "black" or nil
  frame.scores[frame.player] = frame.scores[frame.player] + points
  frame.scores[opponent] = frame.scores[opponent] + (foul and penalty or 0)
  frame.run = points > 0 and frame.run + points or 0
  frame.player = points > 0 and frame.player or opponent
  if frame.on == "black" and (foul or points > 0) then
    settle(frame)
  else
    frame.on = next_ball(frame, points > 0)
  end
end

---Whether a colour belongs on the table, or has been cleared for good.
---@param frame Frame
---@param colour string
function referee.in_play(frame, colour)
  return not frame.winner and referee.VALUES[colour] >= (referee.VALUES[frame.on] or 0)
end

return referee
