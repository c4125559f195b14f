-- Crazy golf. Each hole is a level, and `world.load` carries the card from one to the next.
-- A level that says `scene = "golf"` is a round of one hole. List it in HOLES to join the course.

local art = require("lib/golf/art")
local events = require("lib/events")
local level = require("lib/level")
local noises = require("lib/noises")
local particles = require("lib/particles")
local pointer = require("lib/pointer")

local HOLES = {
  { name = "The dog-leg", par = 2, level = "golf_dogleg" },
  { name = "The hillside", par = 3, level = "golf_hillside" },
  { name = "The windmill", par = 3, level = "golf_windmill" },
  { name = "The vault", par = 3, level = "golf_vault" },
}
-- The par of a level that is not in HOLES, and the friction of a ball that has none.
local USUAL_PAR, USUAL_FRICTION = 3, 0.2
-- By strokes over par.
local CALLS = { [-2] = "Eagle!", [-1] = "Birdie!", [0] = "Par", "Bogey", "Double bogey" }
-- A ball slower than this, in m/s, may be played.
local STILL = 0.05

---@type Scene
local golf = {
  about = "Four holes of crazy golf",
  params = {
    hardest = { default = 13, min = 1, max = 40, unit = "m/s", about = "A putt at full power" },
    reach = { default = 8, min = 1, max = 30, unit = "m", about = "Point this far for full power" },
  },
  keys = { { "mouse", "aim; further is harder" }, { "click", "putt" } },
}

---The holes of this round: all of them, or the one level that was asked for.
local function holes()
  local name = world.data.level
  for _, hole in ipairs(HOLES) do
    if hole.level == name then
      return { hole }
    end
  end
  return name and { { name = name, par = USUAL_PAR, level = name } } or HOLES
end

---The ball, if it is lying still.
---@return Body?
local function playable_ball()
  local ball = world.find("ball")
  return ball and ball.vx ^ 2 + ball.vy ^ 2 < STILL ^ 2 and ball or nil
end

---The angle of the putt that the mouse asks for, and its power from 0 to 1.
---@param self Self
---@param ball Body
local function aim(self, ball)
  local dx, dy = self.pointer.x - ball.x, self.pointer.y - ball.y
  return math.atan2(dy, dx), math.min(1, math.sqrt(dx * dx + dy * dy) / self.reach)
end

---@param self Self
---@param ball Body
---@param angle number
---@param power number
local function putt(self, ball, angle, power)
  -- The length of a roll goes by the square of the speed, so this keeps it in step with the power.
  local speed = self.hardest * math.sqrt(power)
  ball:set({ vx = speed * math.cos(angle), vy = speed * math.sin(angle) })
  self.lie = { x = ball.x, y = ball.y, vx = 0, vy = 0 }
  world.data.strokes = world.data.strokes + 1
  sound.play("click", { volume = 0.4 + 0.6 * power, pitch = 0.55 })
end

---@type table<string, fun(self: Self, event: Event)>
local on = {}

---Water costs a stroke, and the ball is played again from where it lay.
---@param self Self
function on.water(self, event)
  world.data.strokes = world.data.strokes + 1
  event.body:set(self.lie)
  self.spray:emit(event.x, event.y, { color = "#d6ecff", scale = 0.5 })
  sound.play("boost", { pitch = 1.6, x = event.x, y = event.y })
end

---The caddie plays, unless the player has putted while it thought.
---@param self Self
---@param event any
function on.putt(self, event)
  local ball = playable_ball()
  if ball and event.strokes == world.data.strokes then
    putt(self, ball, event.angle, event.power)
  end
end

function on.button(_, event)
  event.source.data.pressed = true
  for _, door in ipairs(level.named(world.joints(), "door")) do
    door:set({ speed = 2.5 })
  end
  event.source:set({ color = art.OPEN })
  sound.play("chime")
end

---@param self Self
function on.holed(self, event)
  local data = world.data
  local over = data.strokes - holes()[data.hole].par
  data.card[data.hole] = data.strokes
  self.call = data.strokes == 1 and "Hole in one!" or CALLS[over] or data.strokes .. " strokes"
  self.spray:emit(event.x, event.y)
  sound.play("pocket")
  sound.play(over < 0 and "cheer" or "chime")
  world.after(2, "walk_on")
end

---@param self Self
function golf.walk_on(self)
  local data = world.data
  if holes()[data.hole + 1] then
    return world.load(world.scene, { hole = data.hole + 1, card = data.card })
  end
  data.total = 0
  for _, strokes in pairs(data.card) do
    data.total = data.total + strokes
  end
  self.call = nil
  if not data.level then
    storage.golf_best = math.min(storage.golf_best or data.total, data.total)
  end
  sound.play("fanfare")
end

function golf.init(self)
  self.pointer = pointer.new(12)
  self.spray = particles.new({ count = 50, life = 1.3, speed = 9, size = 0.09 })
end

function golf.setup(self)
  local data = world.data
  data.hole, data.card, data.strokes = data.hole or 1, data.card or {}, 0
  self.walls = world.add_level(holes()[data.hole].level).walls
  world.add_rule("caddie")
  local ball = assert(world.find("ball"), "a hole needs a body called ball")
  self.lie = { x = ball.x, y = ball.y, vx = 0, vy = 0 }
  if ball.ground_friction == 0 then
    ball:set({ ground_friction = USUAL_FRICTION })
  end
  art.dress(ball)
  self.tee = { x = ball.x, y = ball.y }
  -- A hole that is played by itself is a game of its own, with no start screen to go back to.
  world.add_rule(data.level and not data.options and { "pause", home = "" } or "pause")
end

function golf.tick(self)
  if world.paused then
    return
  end
  self.pointer:update()
  events.handle(self, on)
  noises.hits("click", 25)
  local ball = playable_ball()
  if ball and self.pointer.pressed then
    putt(self, ball, aim(self, ball))
  elseif world.data.total and self.pointer.pressed then
    world.load(world.scene, { options = world.data.options })
  end
end

function golf.draw(self)
  local ball = playable_ball()
  art.course(self.walls, self.tee)
  if ball then
    art.aim(ball, aim(self, ball))
  end
  self.spray:draw()
  self.pointer:draw()
  art.card(holes(), self.call)
end

return golf
