-- The computer's turn. It plays each promising shot in a copy of the game, by `world.predict`, and
-- takes the one that leaves it best placed. Its cue is never quite straight.

local chance = require("lib/chance")
local layout = require("lib/snooker/table")
local shots = require("lib/snooker/shots")

---@class Strength
---@field wobble number The standard deviation of its aim, in radians.
---@field pots integer How many of the easiest it looks at.
---@field speeds number[]
---@field tops number[]
---@field safeties integer

---@type table<string, Strength>
local STRENGTHS = {
  easy = { wobble = 0.006, pots = 2, speeds = { 1.2, 2.2 }, tops = { 0.2 }, safeties = 4 },
  normal = {
    wobble = 0.002,
    pots = 2,
    speeds = { 1, 1.7, 2.8 },
    tops = { 0.4, -0.3 },
    safeties = 8,
  },
  hard = {
    wobble = 0.0005,
    pots = 3,
    speeds = { 0.8, 1.2, 1.7, 2.4, 3.4 },
    tops = { 0.45, 0, -0.3, -0.55 },
    safeties = 20,
  },
}
-- No shot takes longer than this, in seconds.
local LONGEST = 25
-- A pot with this much leeway, in radians, counts half as much in `position` as a certain one.
local HANDY = 0.004
-- In points: what perfect position for the next shot is worth, and what a missed pot costs.
local POSITION, MISS = 10, 5

local computer = { STRENGTHS = { "easy", "normal", "hard" } }

---The chance that a pot is made, roughly.
---@param leeway number
---@param wobble number
local function odds(leeway, wobble)
  return math.tanh(0.8 * leeway / wobble)
end

---How well placed the player is whose turn it is, from 0 to 1.
---@param frame Frame
local function position(frame)
  local sum, weight = 0, 0.75
  for _, pot in ipairs(table.move(shots.pots(frame), 1, 3, 1, {})) do
    sum, weight = sum + weight * pot.leeway / (pot.leeway + HANDY), weight / 5
  end
  return sum
end

---@param frame Frame
---@param player integer
local function lead(frame, player)
  return frame.scores[player] - frame.scores[3 - player]
end

---What the shot that has just been played in a copy is worth to `player`, in points.
---@param player integer
---@param before number Their lead.
local function worth(player, before)
  local frame = world.data.frame
  local gained = lead(frame, player) - before
  if frame.winner then
    return frame.winner == player and 100 or -100
  end
  local placed = POSITION * position(frame)
  return frame.player == player and 0.3 * gained + placed or 3 * gained - placed
end

---Puts the white where it has the easiest pot.
---@param frame Frame
local function place_white(frame)
  local cue, best, most = assert(world.find("cue")), nil, 0
  for step = -6, 6 do
    local at = { x = layout.BAULK, y = layout.D_RADIUS * step / 6.5 }
    local pot = world.is_free(at.x, at.y, cue.radius) and shots.pots(frame, at)[1]
    if pot and pot.leeway > most then
      best, most = at, pot.leeway
    end
  end
  cue:set(best or {})
end

---@param frame Frame
---@param strength Strength
---@return Shot[]
local function pots_to_try(frame, strength)
  local found = {}
  for _, pot in ipairs(table.move(shots.pots(frame), 1, strength.pots, 1, {})) do
    for _, speed in ipairs(odds(pot.leeway, strength.wobble) > 0.15 and strength.speeds or {}) do
      for _, top in ipairs(strength.tops) do
        found[#found + 1] = shots.stroke(pot, speed, top)
      end
    end
  end
  return found
end

---Whether it would rather the player who has fouled played again.
---@param frame Frame
---@param name string Its strength.
function computer.declines(frame, name)
  local pot = shots.pots(frame)[1]
  return not frame.in_hand and not (pot and odds(pot.leeway, STRENGTHS[name].wobble) > 0.3)
end

---Calls `play(self, shot)` in a later tick. `try(self, shot)` plays one in a copy, and is to finish
---that copy once the shot has been judged.
---@param name string Its strength.
---@param try fun(self: Self, shot: Shot)
---@param play fun(self: Self, shot: Shot)
function computer.think(name, try, play)
  local frame, strength = world.data.frame, STRENGTHS[name]
  local player, before = frame.player, lead(frame, frame.player)
  local best, most = nil, -math.huge

  ---@param candidates Shot[]
  ---@param finish fun(self: Self)
  local function compare(candidates, finish)
    for n, shot in ipairs(candidates) do
      world.predict({
        seconds = LONGEST,
        before = function(self)
          try(self, shot)
        end,
        after = function()
          return worth(player, before)
        end,
        done = function(self, points)
          local made = shot.leeway and odds(shot.leeway, strength.wobble) or 1
          -- The harder a shot is, the further from its plan the white ends.
          local expected = math.lerp(-MISS, points, made) - 0.15 * shot.speed
          if expected > most then
            best, most = shot, expected
          end
          if n == #candidates then
            finish(self)
          end
        end,
      })
    end
  end

  local function strike(self)
    local shot = table.clone(assert(best))
    shot.angle = shot.angle + strength.wobble * chance.normal()
    play(self, shot)
  end
  local function play_safe()
    compare(shots.safeties(frame, strength.safeties), strike)
  end

  if frame.in_hand then
    place_white(frame)
  end
  local pots = pots_to_try(frame, strength)
  if not pots[1] then
    return play_safe()
  end
  compare(pots, function(self)
    return (most > 0 and strike or play_safe)(self)
  end)
end

return computer
