-- The race. Played, it is you against `optimove`. Under `carom race`, the cars are those listed in
-- `world.data.entries`, and the results are read from `world.data.cars`. The start screen hands it
-- `world.data.options`: a circuit, a vehicle, a difficulty and a number of players.

local clutter = require("lib/clutter")
local difficulty = require("lib/difficulty")
local grid = require("lib/grid")
local noises = require("lib/noises")
local palette = require("lib/palette")

local RIVALS = { "Comet", "Gale", "Onyx", "Swift", "Ember", "Lynx", "Nova", "Flint", "Zephyr" }
-- The slowest opponent has this much less skill than the fastest.
local SKILL_SPREAD = 0.25
-- Pressing one of these keys hands the player's car to that controller.
local CONTROLS = {
  keyboard = { "up", "down", "left", "right", "@w", "@a", "@s", "@d", "pad1_a" },
  mouse = { "mouse1" },
}
local TWO_PLAYERS = {
  { name = "Player 1", controller = { "keyboard", using = "wasd" }, color = palette.yellow },
  { name = "Player 2", controller = { "keyboard", using = "arrows" }, color = "#b6f55b" },
}
-- The memory, in MiB, that the entries of `carom race` share out equally. It is under half of what
-- there is, which leaves room for garbage.
local ENTRIES_MEMORY = 240
-- The parameters that reach cars already racing. The others wait for a restart.
local TUNABLE = { "grip", "top_speed", "top_spin", "advantage" }

local params = table.clone(grid.params)
params.laps = { default = 3, min = 1, max = 1000, step = 1 }
params.countdown = { default = 3, min = 0, max = 10, unit = "s" }
params.opponents = { default = 5, min = 0, max = 31, step = 1 }
params.skill = { default = 0.9, min = 0, max = 1, about = "That of the fastest opponent" }
params.player = { default = "mouse", about = "The controller of your car" }
params.advantage = { default = 1.6, min = 0.5, max = 4, about = "Your grip, over the others'" }
params.budget =
  { default = 0, min = 0, max = 1e8, hidden = true, about = "An entry's steps; 0 is the usual" }
params.stewards = {
  default = "entries",
  choices = { "entries", "always", "never" },
  about = "When fouls are penalised; entries is under carom race",
}
params.balls = { default = 12, min = 0, max = 1000, step = 1 }
params.pads = { default = 4, min = 0, max = 100, step = 1 }

---@type Scene
local race = {
  about = "Race optimove round a circuit, among balls and pads",
  params = params,
  keys = { { "arrows / click", "drive by keyboard / by mouse" } },
}

---@param self Self
---@param name string
---@return Reference
local function controls(self, name)
  -- Top speed is reached a little short of the window's edge.
  return name == "mouse" and { "mouse", speed = math.min(150, 1.1 * grid.limits(self).top_speed) }
    or name
end

---The level chosen on the start screen, or else the one that the parameters give.
---@param self Self
---@return Difficulty
local function opposition(self)
  local chosen = difficulty.LEVELS[self.options.difficulty]
  return chosen or { skill = self.skill, spread = SKILL_SPREAD, grip = 1 }
end

---The opponents, fastest first, and the players at the back.
---@param self Self
local function usual_entries(self)
  local entries, count, level = {}, math.floor(self.opponents), opposition(self)
  for i = 1, count do
    local skill = math.max(0, level.skill - level.spread * (i - 1) / math.max(1, count - 1))
    entries[i] = {
      name = RIVALS[i] or "Car " .. i,
      controller = { "optimove", skill = skill, polite = false },
    }
  end
  if self.options.players == 2 then
    return table.move(TWO_PLAYERS, 1, 2, count + 1, entries)
  end
  local controller = controls(self, self.options.players and "keyboard" or self.player)
  table.insert(entries, { name = "player", controller = controller, color = palette.yellow })
  return entries
end

---@param self Self
---@param entries { name: string, controller: Reference, color: Color?, entry: integer? }[]
local function line_up(self, entries)
  world.data.cars, self.places = {}, {}
  for place, entry in ipairs(entries) do
    local spec = grid.car(self, place, #entries)
    spec.name, spec.controller = entry.name, entry.controller
    spec.color = entry.color or grid.color(entry.entry or place)
    spec.budget = self.budget >= 1 and self.budget or nil
    spec.memory = world.data.entries and ENTRIES_MEMORY / #entries
    local body = world.spawn(spec)
    local racer = body.data
    racer.body, racer.name, racer.color = body, entry.name, spec.color
    racer.controller, racer.entry = body.controller, entry.entry or place
    racer.id, racer.grid, racer.position = body.id, place, place
    racer.laps, racer.lap_start, racer.held = {}, world.data.start, true
    world.data.cars[place] = racer
    self.places[body] = { x = spec.x, y = spec.y, angle = spec.angle, vx = 0, vy = 0, spin = 0 }
  end
end

function race.init(self)
  self.tuned, self.options, self.seats = {}, {}, 0
end

function race.setup(self)
  self.options = world.data.options or {}
  if not world.track then
    world.use_track(self.options.circuit or "harbour")
  end
  world.data.vehicle = self.options.vehicle or self.vehicle ~= "point" and self.vehicle or nil
  local data, scale = world.data, grid.scale(self)
  self.live = not data.entries or data.live
  data.laps, data.scale = math.floor(self.laps), scale
  data.start = math.max(1, math.round(self.countdown / world.dt)) * world.dt
  local judged = self.stewards == "always" or self.stewards == "entries" and data.entries
  line_up(self, data.entries or usual_entries(self))
  data.entries, data.live = nil, nil

  world.add_field("gravity")
  clutter.balls(self.balls, scale)
  clutter.pads(self.pads, scale)
  world.add_rule("laps")
  if judged then
    world.add_rule("stewards")
  end
  world.add_rule({ "marshals", forgiving = self.live == true })
  world.add_rule("race_hud")
  world.add_rule({ "sandbox_keys", size = scale, mass = math.max(0.001, 40 * scale ^ 3) })
  if self.live then
    world.add_rule("tyres")
    world.add_rule("ghost")
    world.add_rule("pause")
  end
end

---Controllers run during the countdown, which gives them time to plan, but the cars stay put.
---@param self Self
local function hold(self)
  local released = world.time > world.data.start - world.dt / 2
  for body, place in pairs(self.places) do
    if body.valid then
      body:set(place)
      body.data.held = not released or nil
    end
  end
  self.places = not released and self.places or nil
end

---Gives the cars the limits that the parameters have now, so that they can be tuned mid-race.
---@param self Self
local function tune(self)
  local changed = false
  for _, name in ipairs(TUNABLE) do
    changed = changed or self.tuned[name] ~= self[name]
    self.tuned[name] = self[name]
  end
  if not changed then
    return
  end
  for _, racer in ipairs(world.data.cars) do
    local body = racer.body
    if body and body.valid then
      local advantage = CONTROLS[body.controller] and self.advantage or opposition(self).grip
      local limits = grid.limits(self)
      limits.grip = limits.grip * advantage
      limits.vehicle = body.vehicle and grid.vehicle(self, advantage)
      body:set(limits)
    end
  end
end

---@param self Self
---@param player Body
local function offer_controls(self, player)
  if player.controller ~= "keyboard" and input.axis("pad1_righttrigger") > 0 then
    player:set({ controller = "keyboard" })
  end
  for name, keys in pairs(CONTROLS) do
    for _, key in ipairs(keys) do
      if player.controller ~= name and input.pressed(key) then
        player:set({ controller = controls(self, name) })
      end
    end
  end
end

---Numbers the cars that people are driving. A race with any such car ends when they are all in.
---@param self Self
local function seat_players(self)
  for _, racer in ipairs(world.data.cars) do
    local is_player = racer.name == "player" or self.options.players == 2
    local body = is_player and not racer.seat and racer.body
    if body and body.valid and CONTROLS[body.controller] then
      self.seats = self.seats + 1
      racer.seat = self.seats
    end
  end
end

---Why the race is over, if it is.
---@param self Self
---@return string?
local function outcome(self)
  local running, waiting, finishers = false, false, false
  local players_in, reason = 0, nil
  for _, racer in ipairs(world.data.cars) do
    if racer.seat and (racer.finished or racer.retired) then
      -- The cars are in race order, so the better of two players gives the reason.
      players_in, reason = players_in + 1, reason or racer.finished and "finished" or racer.retired
    elseif not (racer.finished or racer.retired) then
      local broken = self.live and racer.body and racer.body.valid and racer.body.fault
      running, waiting = running or not broken, waiting or broken
    end
    finishers = finishers or racer.finished
  end
  if reason and players_in == self.seats then
    return reason
  end
  -- With nothing else to watch, a race waits for a broken controller to be mended.
  return not running and (not waiting or finishers and self.seats == 0) and "finished" or nil
end

---@param self Self
local function make_noise(self)
  noises.hits("bump", 15 * math.sqrt(grid.scale(self)))
  for _, racer in ipairs(world.data.cars) do
    if racer.body and racer.body.valid and not racer.retired then
      noises.engine(racer.body, (racer.seat or racer.name == "player") and 0.35 or 0.15)
    end
  end
end

function race.tick(self)
  if world.paused then
    return
  end
  if self.live then
    seat_players(self)
    make_noise(self)
  end
  if self.places then
    hold(self)
  end
  tune(self)
  local player = self.live and world.find("player")
  if player and CONTROLS[player.controller] then
    offer_controls(self, player)
  end
  local reason = outcome(self)
  if self.options.from_menu then
    -- The game goes on, so that the pause menu can lead back to the start screen.
    world.data.over = world.data.over or reason
  elseif reason then
    world.finish(reason)
  end
end

return race
