-- The start screen: pages of a menu, over a race on the circuit that it offers.

local best_laps = require("lib/best_laps")
local computer = require("lib/snooker/computer")
local difficulty = require("lib/difficulty")
local format = require("lib/race_hud/format")
local grid = require("lib/grid")
local menu = require("lib/menu")
local palette = require("lib/palette")
local tween = require("lib/tween")

local CARS = 6
-- Where the menu goes. It is centred, so that it fits a window of any shape.
local PLACE = { x = 0, y = 0.4, width = 0.9 }
local GAMES = { "Pinball", "Football", "Golf", "Tanks" }
local TOYS = { "Sandbox", "Machines", "Cradle", "Stacks", "Hulls", "Gas", "Heap" }
-- The layouts of the games above.
local OWN_LEVELS =
  { "football", "pinball", "golf_dogleg", "golf_hillside", "golf_vault", "golf_windmill" }
local FIRST_LEVEL = "first"
-- The vehicle that each choice of car stands for. An arcade car has none.
local VEHICLES = { tyres = "car" }
local CONTROLS =
  { "Drive with the arrows, or click for the mouse", "W A S D against the arrow keys" }

local params = table.clone(grid.params)
params.circuits = { default = "harbour, summit, knot", about = "The tracks that are offered first" }

---@type Scene
local start = {
  about = "The start screen: the games, the toys, a mod's levels and the editor",
  params = params,
  keys = { { "arrows, enter", "choose, or use the mouse or a gamepad" }, { "escape", "go back" } },
}

---@param labels string[]
---@return MenuItem[]
local function buttons(labels)
  local items = {}
  for i, label in ipairs(labels) do
    items[i] = { label = label }
  end
  return items
end

---@param self Self
local function circuits(self)
  local names = {}
  for name in self.circuits:gmatch("[^,%s][^,]*") do
    table.insert(names, name:match("^(.-)%s*$"))
  end
  for _, name in ipairs(world.list("tracks")) do
    names[table.find(names, name) or #names + 1] = name
  end
  return names
end

---The names of the levels that mods have added.
local function levels()
  local names = {}
  for _, name in ipairs(world.list("levels")) do
    if not table.find(OWN_LEVELS, name) then
      table.insert(names, name)
    end
  end
  return names
end

---@param self Self
---@param circuit string
---@param vehicle string?
local function show_circuit(self, circuit, vehicle)
  for _, body in ipairs(world.bodies()) do
    body:remove()
  end
  world.use_track(circuit)
  world.data.vehicle = vehicle
  for place = 1, CARS do
    local spec = grid.car(self, place, CARS)
    spec.controller, spec.data = { "optimove", skill = 0.9 + 0.01 * place, polite = false }, nil
    spec.responses = { "bounce" }
    local car = world.spawn(spec)
    self.watched = place == CARS / 2 and car or self.watched
  end
  self.curtain = tween.new(1):to(0, 0.8)
end

---What is on each page. All but the first also get a way back.
---@type table<string, fun(self: Self): MenuItem[]>
local pages = {}

function pages.Home()
  local labels = table.move(GAMES, 1, #GAMES, 3, { "Race", "Snooker" })
  table.insert(labels, "Toys")
  labels[#labels + 1] = levels()[1] and "Levels" or nil
  table.insert(labels, "Editor")
  return buttons(labels)
end

---@param self Self
function pages.Race(self)
  local last = storage.race or {}
  return {
    { label = "Start" },
    { label = "Circuit", choices = circuits(self), value = world.track.name },
    { label = "Difficulty", choices = difficulty.NAMES, value = last.difficulty },
    { label = "Players", choices = { 1, 2 }, value = last.players },
    { label = "Car", choices = { "arcade", "tyres" }, value = world.data.vehicle and "tyres" },
  }
end

function pages.Snooker()
  local last, opponents = storage.snooker or {}, table.clone(computer.STRENGTHS)
  table.insert(opponents, "person")
  return {
    { label = "Start" },
    { label = "Opponent", choices = opponents, value = last.opponent },
    { label = "Reds", choices = { 15, 10, 6, 3 }, value = last.reds },
  }
end

function pages.Toys()
  return buttons(TOYS)
end

function pages.Levels()
  return { { label = "Play" }, { label = "Level", choices = levels() }, { label = "Edit" } }
end

---@param self Self
---@param page string
local function turn_to(self, page)
  local items = pages[page](self)
  items[#items + 1] = page ~= "Home" and { label = "Back" } or nil
  self.page, self.menu = page, menu.new(items, PLACE)
end

---@param self Self
local function start_game(self)
  local chosen = self.menu
  if self.page == "Snooker" then
    storage.snooker = { opponent = chosen:value("Opponent"), reds = chosen:value("Reds") }
    return world.load("snooker", { options = storage.snooker })
  end
  storage.race = {
    circuit = chosen:value("Circuit"),
    vehicle = world.data.vehicle,
    difficulty = chosen:value("Difficulty"),
    players = chosen:value("Players"),
    from_menu = true,
  }
  world.load("race", { options = storage.race })
end

function start.setup(self)
  local last, offered = storage.race or {}, circuits(self)
  show_circuit(self, offered[table.find(offered, last.circuit or "") or 1], last.vehicle)
  turn_to(self, "Home")
  world.add_field("gravity")
  world.add_rule("tyres")
end

function start.tick(self)
  local chosen = self.menu:update()
  if chosen == "Back" or input.pressed("escape") then
    turn_to(self, "Home")
  elseif pages[chosen] then
    turn_to(self, chosen)
  elseif chosen == "Circuit" or chosen == "Car" then
    show_circuit(self, self.menu:value("Circuit"), VEHICLES[self.menu:value("Car")])
  elseif chosen == "Start" then
    start_game(self)
  elseif chosen == "Play" then
    world.load(self.menu:value("Level"), { options = {} })
  elseif chosen == "Edit" or chosen == "Editor" then
    world.edit(chosen == "Edit" and self.menu:value("Level") or levels()[1] or FIRST_LEVEL)
  elseif chosen and (table.find(GAMES, chosen) or table.find(TOYS, chosen)) then
    world.load(chosen:lower())
  end
end

---@param y number
---@param text string
---@param size number
---@param color Color
local function write(y, text, size, color)
  local x, middle, unit = menu.to_screen(0, y)
  local style = { size = math.max(size * unit, 9), color = color, align = "center" }
  style.bold = size > 0.1
  draw.text(x, middle, text, style)
end

---What is said under the menu.
---@param self Self
local function remark(self)
  if self.page == "Race" then
    local best = best_laps.get()
    local record = best and "your best lap is " .. format.time(best.time) or "no lap set yet"
    write(-0.5, string.format("%.1f km, %s", world.track.length / 1000, record), 0.04, palette.text)
    write(-0.58, CONTROLS[self.menu:value("Players")], 0.035, palette.dim)
  elseif self.menu.rows[self.menu.selected].label == "Editor" then
    local text = draw.has_tools() and "Build a level by mouse; ctrl+q comes back"
    write(-0.84, text or "The editor comes with Carom on the desktop", 0.04, palette.dim)
  end
end

function start.draw(self)
  local span, angle = 5.5 * world.track.width, 0.4 + 0.04 * world.time
  if self.watched.valid then
    -- The cars run to the right of the menu.
    local x, y = -0.55 * span * math.cos(angle), -0.55 * span * math.sin(angle)
    draw.camera({ follow = self.watched, x = x, y = y, span = span, angle = angle })
  end
  draw.minimap(false)

  local width, height = draw.size()
  local left = menu.to_screen(-PLACE.width / 2 - 0.12, 0)
  draw.screen()
  if not self.curtain:done() then
    draw.rect(0, 0, width, height, palette.fade(palette.night, self.curtain:value()))
  end
  draw.rect(left, 0, width - 2 * left, height, palette.fade(palette.night, 0.88))
  write(0.72, "CAROM", 0.235, palette.text)
  write(0.54, self.page == "Home" and "Change it while it runs." or self.page, 0.05, palette.yellow)
  self.menu:draw()
  remark(self)
end

return start
