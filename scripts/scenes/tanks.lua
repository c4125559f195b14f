-- Tanks: hold out against waves of enemies, alone or two on a split screen. This file goes from
-- screen to screen; lib/tanks has the map, the fighting and the pictures.

local battle = require("lib/tanks/battle")
local field = require("lib/tanks/field")
local gamepad = require("lib/gamepad")
local menu = require("lib/menu")
local scores = require("lib/tanks/scores")
local screens = require("lib/tanks/screens")

local PLAYERS = { ["1 player"] = 1, ["2 players"] = 2 }
-- Input is ignored for this many seconds after a game, so that a last shot skips no screen.
local DEAF_FOR = 0.8

---@type Scene
local tanks = {
  about = "Hold out against waves of tanks, alone or on a split screen",
  params = { lives = { default = 3, min = 1, max = 9, step = 1 } },
  keys = {
    { "w a s d, space", "player 1 drives, fires" },
    { "arrows, enter", "player 2 drives, fires" },
    { "escape", "pause" },
  },
}

---@param labels string[]
---@param y number
local function menu_of(labels, y)
  local items = {}
  for i, label in ipairs(labels) do
    items[i] = { label = label }
  end
  return menu.new(items, { y = y })
end

local function wants_pause()
  return input.pressed("escape") or gamepad.pressed("start")
end

---What happens in a tick on each screen. Each returns the next screen, or nothing to stay.
---@type table<string, fun(self: Self, dt: number): string?>
local on = {}

---@param self Self
function on.title(self)
  local chosen = self.menu:update()
  if PLAYERS[chosen] then
    world.load(world.scene, { seats = PLAYERS[chosen] })
  elseif chosen == "Other games" then
    world.load("start")
  elseif chosen == "Quit" then
    world.quit()
  end
end

---@param self Self
function on.battle(self)
  battle.tick(self)
  for seat, player in ipairs(world.data.players) do
    if player.tank and player.tank.valid then
      self.seen[seat] = { x = player.tank.x, y = player.tank.y }
    end
  end
  if battle.is_lost() then
    world.pause(true)
    self.deaf, self.name = DEAF_FOR, scores.place_of(world.data.score) and "" or nil
    return "ending"
  elseif wants_pause() then
    world.pause(true)
    self.menu = menu_of({ "Go on", "Start again", "Give up", "Other games" }, 0.1)
    return "pause"
  end
end

---@param self Self
function on.pause(self)
  local chosen = self.menu:update()
  if chosen == "Go on" or wants_pause() then
    world.pause(false)
    return "battle"
  elseif chosen == "Other games" then
    world.load("start")
  elseif chosen then
    world.load(world.scene, { seats = chosen == "Start again" and world.data.seats or nil })
  end
end

---@param self Self
function on.ending(self, dt)
  self.deaf = self.deaf - dt
  if self.deaf > 0 then
    return
  end
  self.name = self.name and scores.spelt(self.name, gamepad.step(self.stick))
  if input.pressed("enter") or gamepad.pressed("a") or gamepad.pressed("start") then
    local place = self.name and scores.place_of(world.data.score)
    if place then
      scores.add(self.name, world.data.score)
    end
    world.load(world.scene, { newest = place })
  end
end

function tanks.setup(self)
  field.build()
  self.stick, self.seen = {}, {}
  if world.data.seats then
    self.screen = "battle"
    battle.begin(world.data.seats, self.lives)
    for seat, start in ipairs(field.places("start")) do
      self.seen[seat] = { x = start.x, y = start.y }
    end
  else
    self.screen, self.menu =
      "title", menu_of({ "1 player", "2 players", "Other games", "Quit" }, 0.42)
  end
end

function tanks.tick(self, dt)
  self.screen = on[self.screen](self, dt) or self.screen
end

function tanks.text(self, typed)
  if self.name and self.deaf <= 0 then
    self.name = scores.typed(self.name, typed)
  end
end

function tanks.key(self, name)
  if self.name and name == "backspace" then
    self.name = scores.rubbed_out(self.name)
  end
end

function tanks.draw(self)
  draw.background("#20242e")
  draw.minimap(false)
  if self.screen == "title" then
    screens.tour()
    screens.title(self.menu, world.data.newest)
    return
  end
  battle.draw()
  screens.follow(self.seen)
  screens.status()
  draw.cursor(self.screen == "pause")
  if self.screen == "pause" then
    screens.pause(self.menu)
  elseif self.screen == "ending" then
    screens.ending(self.name)
  end
end

return tanks
