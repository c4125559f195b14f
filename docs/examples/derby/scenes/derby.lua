-- A demolition derby: the last car running wins. Drive with the arrow keys.
--   carom derby --mod docs/examples/derby

local arena = require("lib/arena")
local effects = require("lib/effects")
local hud = require("lib/hud")
local palette = require("lib/palette")

local OUTLINE = arena.octagon(42, 26, 14)
local DIRT, RUT, BURNT = "#4a3a2c", "#00000014", "#26262b"
local RIVALS = { "red", "orange", "yellow", "green", "cyan", "blue", "violet", "pink" }

---@type Scene
local derby = {
  about = "Ram the others until only you are left",
  params = {
    rivals = { default = 7, min = 1, max = #RIVALS, step = 1 },
    driver = { default = "keyboard", choices = { "keyboard", "mouse", "rammer" } },
  },
}

---@param name string
---@param controller string
---@param angle number Its place round the edge.
local function car(name, controller, angle)
  return world.spawn({
    name = name,
    x = 30 * math.cos(angle),
    y = 19 * math.sin(angle),
    angle = angle + math.pi,
    length = 4.5,
    width = 1.9,
    height = 1.4,
    mass = 1200,
    color = palette[name] or palette.text,
    controller = controller,
    top_speed = 22,
    data = { running = true },
    responses = { { "bounce", restitution = 0.35 }, { "damage", toughness = 70 } },
  })
end

---@param wreck Body
local function burn_out(wreck)
  wreck.data.running = false
  wreck:set({ controller = "parked", color = BURNT, grip = 5 })
  effects.blast(wreck.x, wreck.y, 7)
end

function derby.setup(self)
  world.add_field("gravity")
  arena.fence(OUTLINE, { responses = { { "bounce", restitution = 0.3 } } })
  self.cars = { car("player", self.driver, -math.pi / 2) }
  for i = 1, self.rivals do
    self.cars[i + 1] = car(RIVALS[i], "rammer", 2 * math.pi * i / (self.rivals + 1) - math.pi / 2)
  end
end

function derby.tick(self)
  local running = {}
  for _, entry in ipairs(self.cars) do
    if entry.data.running and entry.data.damage == 1 then
      burn_out(entry)
    elseif entry.data.running then
      table.insert(running, entry)
    end
  end
  world.data.running = running
  -- The wait lets the last blast be seen.
  self.ends_at = self.ends_at or (#running <= 1 and world.time + 1.5 or nil)
  if self.ends_at and world.time >= self.ends_at then
    world.finish(running[1] and running[1].name .. " wins" or "nobody wins")
  end
end

function derby.draw(self)
  arena.draw(OUTLINE, DIRT)
  for radius = 6, 24, 6 do
    draw.ring(0, 0, radius, RUT, 14)
  end
  draw.camera({ x1 = -58, y1 = -29, x2 = 45, y2 = 29 })
  hud.panel(hud.MARGIN, hud.MARGIN, 150, 16 + 22 * #self.cars)
  for row, entry in ipairs(self.cars) do
    local y, health = hud.MARGIN - 3 + 22 * row, 1 - (entry.data.damage or 0)
    draw.text(
      hud.MARGIN + 12,
      y,
      entry.name,
      { size = 13, color = health > 0 and entry.color or palette.dim }
    )
    hud.bar(hud.MARGIN + 68, y - 3, 70, health, palette.health(health))
  end
  hud.ending()
end

return derby
