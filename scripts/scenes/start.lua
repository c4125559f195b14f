-- The start screen: a menu, over a race on the circuit that it offers.

local best_laps = require("lib/best_laps")
local difficulty = require("lib/difficulty")
local format = require("lib/race_hud/format")
local grid = require("lib/grid")
local menu = require("lib/menu")
local palette = require("lib/palette")
local tween = require("lib/tween")

local CARS = 6
local PLACE = { x = -0.78, y = 0.36, width = 0.9 }
local GAMES = { Pinball = "pinball", Football = "football", Golf = "golf", Tanks = "tanks" }
-- The vehicle that each choice of car stands for. An arcade car has none.
local VEHICLES = { tyres = "car" }
local CONTROLS =
  { "Drive with the arrow keys, or click to use the mouse", "W A S D against the arrow keys" }

local params = table.clone(grid.params)
params.circuits = { default = "harbour, summit, knot", about = "The tracks on offer" }

---@type Scene
local start = {
  about = "The start screen: circuit, car, difficulty and players",
  params = params,
  keys = { { "arrows, enter", "choose, or use the mouse or a gamepad" } },
}

---@param self Self
local function show_circuit(self)
  for _, body in ipairs(world.bodies()) do
    body:remove()
  end
  world.use_track(self.menu:value("Circuit"))
  world.data.vehicle = VEHICLES[self.menu:value("Car")]
  for place = 1, CARS do
    local spec = grid.car(self, place, CARS)
    spec.controller, spec.data = { "optimove", skill = 0.9 + 0.01 * place, polite = false }, nil
    spec.responses = { "bounce" }
    local car = world.spawn(spec)
    self.watched = place == CARS / 2 and car or self.watched
  end
  self.curtain = tween.new(1):to(0, 0.8)
end

function start.setup(self)
  local last, circuits = storage.race or {}, {}
  for name in self.circuits:gmatch("[^,%s][^,]*") do
    table.insert(circuits, name)
  end
  self.menu = menu.new({
    { label = "Race" },
    { label = "Circuit", choices = circuits, value = last.circuit },
    { label = "Difficulty", choices = difficulty.NAMES, value = last.difficulty },
    { label = "Players", choices = { 1, 2 }, value = last.players },
    { label = "Car", choices = { "arcade", "tyres" }, value = last.vehicle and "tyres" },
    { label = "Pinball" },
    { label = "Football" },
    { label = "Golf" },
    { label = "Tanks" },
  }, PLACE)
  show_circuit(self)
  world.add_field("gravity")
  world.add_rule("tyres")
end

function start.tick(self)
  local chosen = self.menu:update()
  if chosen == "Circuit" or chosen == "Car" then
    show_circuit(self)
  elseif chosen == "Race" then
    storage.race = {
      circuit = self.menu:value("Circuit"),
      vehicle = world.data.vehicle,
      difficulty = self.menu:value("Difficulty"),
      players = self.menu:value("Players"),
    }
    world.load("race", { options = storage.race })
  elseif GAMES[chosen] then
    world.load(GAMES[chosen])
  end
end

---@param y number
---@param text string
---@param size number
---@param color Color
local function write(y, text, size, color)
  local left, middle, unit = menu.to_screen(PLACE.x - PLACE.width / 2, y)
  draw.text(left, middle, text, { size = size * unit, color = color, bold = size > 0.1 })
end

function start.draw(self)
  local span, angle = 5.5 * world.track.width, 0.4 + 0.04 * world.time
  if self.watched.valid then
    -- The cars run to the right of the menu.
    local x, y = -0.35 * span * math.cos(angle), -0.35 * span * math.sin(angle)
    draw.camera({ follow = self.watched, x = x, y = y, span = span, angle = angle })
  end
  draw.minimap(false)

  local width, height = draw.size()
  local edge = menu.to_screen(PLACE.x + PLACE.width / 2 + 0.15, 0)
  draw.screen()
  draw.rect(0, 0, width, height, palette.fade(palette.night, self.curtain:value()))
  draw.rect(0, 0, edge, height, palette.fade(palette.night, 0.88))
  write(0.68, "CAROM", 0.235, palette.text)
  write(0.5, "Change it while it runs.", 0.05, palette.yellow)
  self.menu:draw()

  local best = best_laps.get()
  local record = best and "your best lap is " .. format.time(best.time) or "no lap set yet"
  write(-0.82, string.format("%.1f km, %s", world.track.length / 1000, record), 0.04, palette.text)
  write(-0.88, CONTROLS[self.menu:value("Players")], 0.035, palette.dim)
end

return start
