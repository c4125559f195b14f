-- A caddie for golf. It tries putts in copies of the game, and plays the one that ends best.

local events = require("lib/events")
local hud = require("lib/hud")
local way = require("lib/golf/way")

-- In seconds: the wait before the putt, and the time that it is given to roll. Each try waits too,
-- so that the sails and doors are where they will be for the real putt.
local THINKS, ROLLS = 5, 6
-- What a stroke lost in the water, and a button that is yet to be pressed, are worth in metres.
local STROKE, BUTTON = 30, 20
-- Multiples of these, less their whole parts, spread out evenly.
local TURN_STEP, POWER_STEP = 0.7548777, 0.5698403

---@type Rule
local caddie = {
  about = "Finds a putt by looking ahead",
  params = {
    tries = {
      default = 140,
      min = 1,
      max = 1000,
      step = 1,
      about = "Putts tried for each one played",
    },
    plays = { default = false, about = "Play every putt, without being asked" },
  },
  keys = { { "h", "let the caddie putt" } },
}

---Has the putt played at `time`.
---@param putt any An event for the scene.
---@param time number
local function play(putt, time)
  world.after(math.max(time - world.time, 0), function()
    events.post(putt)
  end)
end

---The cost of the position that a putt has left, in metres. Lower is better.
---@param self Self
local function cost(self)
  local ball, buttons = world.find("ball"), 0
  for _, pad in ipairs(world.pads()) do
    buttons = buttons + (pad.name == "button" and not pad.data.pressed and 1 or 0)
  end
  local left = ball and way.left(self.way, ball) + math.sqrt(ball.vx ^ 2 + ball.vy ^ 2) or -STROKE
  return STROKE * world.data.strokes + left + (ball and BUTTON * buttons or 0)
end

---@param self Self
---@param ball Body
local function think(self, ball)
  self.way, self.thinking = self.way or way.to_cup(), true
  local time, best, least = world.time + THINKS, nil, math.huge
  local awaited = math.floor(self.tries)
  local toward = way.heading(self.way, ball)
  for n = 1, awaited do
    -- Most of the tries are near the way to the cup.
    local turn = 2 * (n * TURN_STEP % 1) - 1
    local power = 0.02 + 0.9 * (n * POWER_STEP % 1) ^ 2
    local putt = { name = "putt", angle = toward + math.pi * turn ^ 3, power = power }
    putt.strokes = world.data.strokes
    world.predict({
      seconds = THINKS + ROLLS,
      before = function()
        -- The game may have been paused in the tick that it was copied.
        world.pause(false)
        play(putt, time)
      end,
      after = cost,
      done = function(_, found)
        if found < least then
          best, least = putt, found
        end
        awaited = awaited - 1
        if awaited == 0 then
          play(best, time)
          world.after(math.max(time - world.time, 0) + 0.1, function()
            self.thinking = nil
          end)
        end
      end,
    })
  end
end

function caddie.tick(self)
  local ball = world.find("ball")
  local is_asked = self.plays or input.pressed("h")
  if
    is_asked
    and not world.paused
    and ball
    and ball.vx ^ 2 + ball.vy ^ 2 < 1e-4
    and not self.thinking
  then
    think(self, ball)
  end
end

function caddie.draw(self)
  if self.thinking then
    hud.hint("The caddie is thinking")
  end
end

return caddie
