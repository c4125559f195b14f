-- Three a side, for two at one keyboard. The computer plays each captain until somebody takes over.
-- This file is the rules; the pitch and the teams are levels/football.

local art = require("lib/football/art")
local events = require("lib/events")
local layout = require("levels/football")
local gamepad = require("lib/gamepad")
local noises = require("lib/noises")
local particles = require("lib/particles")
local tactics = require("lib/football/tactics")
local tween = require("lib/tween")

local KEYS = {
  red = { up = "@w", left = "@a", down = "@s", right = "@d", kick = "space", pad = 1 },
  blue = { up = "up", left = "left", down = "down", right = "right", kick = "enter", pad = 2 },
}
-- How far beyond its own edge a player can reach the ball, and the seconds between two kicks.
local REACH, RECOVERY = 0.45, 0.35

---@type Scene
local football = {
  about = "Three a side, for one or two at a keyboard",
  params = {
    length = { default = 120, min = 1, max = 1200, unit = "s", about = "Of a match" },
    kick = { default = 21, min = 1, max = 60, unit = "m/s" },
    wobble = { default = 0.2, min = 0, max = 1, unit = "rad", about = "Of the computer's kicks" },
  },
  claims = { "space" },
  keys = { { "w a s d, space", "red runs, kicks" }, { "arrows, enter", "blue runs, kicks" } },
}

---@param self Self
---@param text string
---@param color? Color
local function announce(self, text, color)
  self.news = { text = text, color = color, size = tween.new(0):to(1, 0.5, "back") }
end

---@param self Self
function football.whistle(self)
  world.data.playing, self.news = true, nil
  sound.play("whistle")
end

---Everything goes back to where the level has it. The ball lies toward the side that is to start.
---@param self Self
---@param starting? string
function football.line_up(self, starting)
  for _, spec in ipairs(layout.bodies or {}) do
    local body = spec.mass < math.huge and world.find(spec.name)
    if body then
      body:set({ x = spec.x or 0, y = spec.y or 0, vx = 0, vy = 0 })
    end
  end
  local captain = starting and world.find(starting .. " captain")
  if captain then
    captain:set({ x = 0.4 * captain.x })
  end
  announce(self, "Ready")
  world.after(1.5, "whistle")
end

---@param self Self
local function full_time(self)
  local data = world.data
  data.playing, data.winner = false, data.goals.red > data.goals.blue and "red" or "blue"
  self.news = nil
  sound.play("whistle", { pitch = 0.9 })
  sound.play("fanfare")
end

---@type table<string, fun(self: Self, event: Event)>
local on = {}

---@param self Self
function on.goal(self, event)
  local data, team = world.data, event.source.data.scorer
  if data.playing then
    data.playing, data.goals[team] = false, data.goals[team] + 1
    announce(self, "GOAL!", art.COLORS[team])
    self.confetti:emit(event.x, event.y, { angle = event.x > 0 and math.pi or 0 })
    sound.play("cheer")
    if data.clock > 0 then
      world.after(2.5, "line_up", team == "red" and "blue" or "red")
    else
      full_time(self)
    end
  end
end

---The angle at which a player wants to kick, if it does. A person kicks straight through the ball.
---@param self Self
---@param player Body
---@param ball Body
---@return number?
local function wanted_kick(self, player, ball)
  local keys = player.data.keys
  if keys then
    local kicks = input.down(keys.kick) or input.down("pad" .. keys.pad .. "_a")
    return kicks and math.atan2(ball.y - player.y, ball.x - player.x) or nil
  end
  local angle = tactics.kick(player, ball)
  return angle and angle + self.wobble * (2 * math.random() - 1)
end

---@param self Self
---@param player Body
---@param ball Body
local function try_kick(self, player, ball)
  local _, _, distance = tactics.toward(player, ball)
  local able = distance < player.radius + ball.radius + REACH
  local angle = able and world.time >= (player.data.ready or 0) and wanted_kick(self, player, ball)
  if angle then
    local vx, vy = self.kick * math.cos(angle), self.kick * math.sin(angle)
    ball:set({ vx = vx + player.vx / 3, vy = vy + player.vy / 3 })
    player.data.ready = world.time + RECOVERY
    self.turf:emit(ball.x, ball.y, { angle = angle })
    sound.play("bump", { pitch = 1.3, x = ball.x, y = ball.y })
  end
end

---Touching any of a side's keys, or its gamepad's stick, takes over its captain.
local function offer_captains()
  for team, keys in pairs(KEYS) do
    local across, up = gamepad.direction(keys.pad)
    local touched = across ~= 0 or up ~= 0
    for _, key in ipairs({ keys.up, keys.left, keys.down, keys.right, keys.kick }) do
      touched = touched or input.pressed(key)
    end
    local captain = touched and world.find(team .. " captain")
    if captain then
      captain.data.keys = keys
    end
  end
end

function football.init(self)
  local colors = { art.COLORS.red, art.COLORS.blue, "#ffd45e", "#ffffff" }
  self.confetti = particles.new({
    count = 140,
    life = 2.4,
    speed = 32,
    spread = 2.6,
    drag = 2,
    size = 0.16,
    colors = colors,
  })
  self.turf = particles.new({ speed = 9, spread = 1.2, size = 0.08, colors = { "#b5e8a0" } })
end

function football.setup(self)
  world.add_level("football")
  world.data.goals, world.data.clock = { red = 0, blue = 0 }, self.length
  football.line_up(self, math.random(2) == 1 and "red" or "blue")
  world.add_rule("pause")
end

function football.tick(self, dt)
  if world.paused then
    return
  end
  local data, ball = world.data, world.find("ball")
  offer_captains()
  events.handle(self, on)
  noises.hits("bump", 60)
  if data.winner and (input.pressed("n") or gamepad.pressed("y")) then
    world.load(world.scene)
  elseif data.playing and ball then
    for _, player in ipairs(world.near(ball.x, ball.y, 3)) do
      if player.data.team then
        try_kick(self, player, ball)
      end
    end
    -- A match that is level goes on until the next goal.
    data.clock = math.max(0, data.clock - dt)
    if data.clock == 0 and data.goals.red ~= data.goals.blue then
      full_time(self)
    end
  end
end

function football.draw(self)
  art.pitch(layout)
  self.turf:draw()
  draw.world()
  art.captains()
  self.confetti:draw()
  art.scoreboard(self.news)
end

return football
