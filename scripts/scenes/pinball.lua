-- Pinball. This file is the rules; the table is levels/pinball, and its paint lib/pinball/art.

local art = require("lib/pinball/art")
local events = require("lib/events")
local layout = require("levels/pinball")
local level = require("lib/level")
local noises = require("lib/noises")
local palette = require("lib/palette")
local particles = require("lib/particles")
local tween = require("lib/tween")

local POINTS = { sling = 10, bumper = 100, lane = 250, target = 500, multiball = 5000 }
local MOST_MULTIPLIER = 5
-- Each flipper's hinge, which way is up for it, and its keys.
local FLIPPERS = {
  { hinge = "left", up = 1, keys = { "left", "@a", "lshift", "pad1_leftshoulder", "pad1_left" } },
  { hinge = "right", up = -1, keys = { "right", "@d", "rshift", "pad1_rightshoulder", "pad1_b" } },
}
local PLUNGER_KEYS = { "space", "down", "@s", "pad1_a" }

---@type Scene
local pinball = {
  about = "Three balls, two flippers and a high score",
  params = {
    balls = { default = 3, min = 1, max = 9, step = 1 },
    flip = { default = 16, min = 1, max = 40, unit = "rad/s", about = "The flippers' speed" },
    grace = { default = 6, min = 0, max = 60, unit = "s", about = "A ball lost sooner comes back" },
  },
  claims = { "space" },
  keys = { { "left, right / shifts", "flippers" }, { "space / down", "hold to draw the plunger" } },
}

---@param keys string[]
---@param test fun(name: string): boolean `input.down` or `input.pressed`.
local function any(keys, test)
  for _, key in ipairs(keys) do
    if test(key) then
      return true
    end
  end
  return false
end

---@param name string
local function joint(name)
  return level.named(world.joints(), name)[1]
end

---@param self Self
---@param text string
local function announce(self, text)
  self.news, self.news_fade = text, tween.new(1):to(0, 2.5, "in")
end

---@param self Self
---@param event Event
---@param points integer
local function score(self, event, points)
  world.data.score = world.data.score + points * world.data.multiplier
  if world.data.score > (storage.pinball_best or 0) then
    storage.pinball_best, self.record = world.data.score, true
  end
  self.sparks:emit(event.x, event.y, { color = event.source.color })
end

---@param x number
---@param y number
local function add_ball(x, y)
  local steel = { "bounce", restitution = 0.35 }
  local ball = { name = "ball", group = "ball", radius = 0.3, color = "#e9eef7" }
  ball.x, ball.y, ball.responses = x, y, { steel }
  world.spawn(ball)
end

---What each thing on the table does when a ball meets it.
---@type table<string, fun(self: Self, event: Event)>
local on = {}

---@param self Self
function on.sling(self, event)
  score(self, event, POINTS.sling)
  sound.play("bump", { pitch = 2, x = event.x, y = event.y })
end

---@param self Self
function on.bumper(self, event)
  score(self, event, POINTS.bumper)
  event.source.data.flash = tween.new(1):to(0, 0.4)
  sound.play("bell", { pitch = 1 + event.source.id % 3 / 4, x = event.x, y = event.y })
end

---Lighting every lane raises the multiplier.
---@param self Self
function on.lane(self, event)
  score(self, event, POINTS.lane)
  sound.play("chime", { volume = 0.6 })
  event.source.data.lit = true
  local lanes = level.named(world.pads(), "lane")
  for _, lane in ipairs(lanes) do
    if not lane.data.lit then
      return
    end
  end
  for _, lane in ipairs(lanes) do
    lane.data.lit = nil
  end
  world.data.multiplier = math.min(world.data.multiplier + 1, MOST_MULTIPLIER)
  announce(self, "Points × " .. world.data.multiplier)
  sound.play("fanfare")
end

---A target that is hit drops out of the way. Dropping them all brings another ball.
---@param self Self
function on.target(self, event)
  local target = event.source
  if target.data.down then
    return
  end
  score(self, event, POINTS.target)
  sound.play("pocket", { pitch = 2, x = event.x, y = event.y })
  target:set({ ignores = { "ball" }, look = "none" })
  target.data.down, self.dropped = true, self.dropped + 1
  if self.dropped == #level.named(world.bodies(), "target") then
    score(self, event, POINTS.multiball)
    announce(self, "Multiball!")
    sound.play("fanfare")
    local lane = level.named(world.pads(), "lane")[1]
    add_ball(lane.x + 0.1, lane.y + 1)
    world.after(2, "raise_targets")
  end
end

---@param self Self
function on.drain(self, event)
  event.body:remove()
  sound.play("pocket", { pitch = 0.7 })
  for _, ball in ipairs(level.named(world.bodies(), "ball")) do
    if ball.valid then
      return
    end
  end
  local data = world.data
  if self.launched and not self.saved and world.time < self.launched + self.grace then
    self.saved = true
    announce(self, "Ball saved")
  else
    data.balls, data.multiplier, self.saved = data.balls - 1, 1, false
  end
  if data.balls > 0 then
    world.after(1, "serve")
  end
end

---@param self Self
function pinball.serve(self)
  local plunger = assert(world.find("plunger"))
  add_ball(plunger.x, plunger.y + 2)
  self.launched = nil
end

---@param self Self
function pinball.raise_targets(self)
  for _, target in ipairs(level.named(world.bodies(), "target")) do
    target:set({ ignores = {}, look = "plain" })
    target.data.down = nil
  end
  self.dropped = 0
end

function pinball.init(self)
  self.sparks = particles.new({ count = 12, life = 0.4, speed = 9, streak = true })
  self.dropped, self.news, self.news_fade = 0, "", tween.new(0)
end

function pinball.setup(self)
  world.add_level("pinball")
  world.data.score, world.data.multiplier, world.data.balls = 0, 1, self.balls
  pinball.serve(self)
  world.add_rule("pause")
end

---Whether the ball is at the plunger, as it is again after too weak a shot.
local function is_loaded()
  local ball, plunger = world.find("ball"), assert(world.find("plunger"))
  return ball and math.abs(ball.x - plunger.x) < plunger.width and ball.y < plunger.y + 2
end

---Both kinds of control are motors, which drive their joint to one limit or the other.
---@param self Self
local function work_the_controls(self)
  for _, flipper in ipairs(FLIPPERS) do
    local speed = any(flipper.keys, input.down) and self.flip or -self.flip / 2
    joint(flipper.hinge):set({ speed = flipper.up * speed })
    if any(flipper.keys, input.pressed) then
      sound.play("bump", { volume = 0.5, pitch = 1.5 })
    end
  end
  -- Let go, the plunger's force acts all the way back, so a longer pull is a harder shot.
  local drawn = any(PLUNGER_KEYS, input.down)
  joint("plunger"):set({ speed = drawn and -1.2 or 100 })
  if self.drawn and not drawn then
    self.launched = is_loaded() and world.time or self.launched
    sound.play("jump")
  end
  self.drawn = drawn
end

function pinball.tick(self)
  if world.paused then
    return
  end
  if world.data.balls > 0 then
    work_the_controls(self)
  elseif any({ "enter", "pad1_a" }, input.pressed) then
    world.load(world.scene)
  end
  events.handle(self, on)
  noises.hits("click", 40)
end

function pinball.draw(self)
  draw.background(palette.night)
  art.table(layout)
  draw.world()
  self.sparks:draw()
  art.backglass(self.news, self.news_fade:value(), self.record)
end

return pinball
