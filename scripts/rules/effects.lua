-- Draws what lib/effects was asked to show. Each picture is a function of its age alone, so it
-- needs no state and plays backward on a rewind.

local palette = require("lib/palette")

local LIFETIME = 1.2
local PUFFS, SPARKS = 9, 22
local GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
local SMOKE = "#4a4f5a"

---Rises quickly from 0, and settles at 1 when `t` reaches 1.
---@param t number
local function burst(t)
  return 1 - (1 - math.min(t, 1)) ^ 3
end

---The direction of a blast's nth fragment, and a share from 0.5 to 1 that looks random.
---@param n integer
local function scatter(n)
  return math.cos(n * GOLDEN_ANGLE), math.sin(n * GOLDEN_ANGLE), 0.5 + (n * 0.377) % 0.5
end

---@param blast table
---@param size number As a share of the blast's radius.
---@param color Color
local function cloud(blast, size, color)
  for n = 1, PUFFS do
    local dx, dy, share = scatter(n)
    local reach = blast.radius * size * share
    draw.circle(blast.x + 0.6 * reach * dx, blast.y + 0.6 * reach * dy, 0.55 * reach, color)
  end
end

---@type table<string, fun(effect: table, age: number)>
local painters = {}

function painters.blast(blast, age)
  local x, y, radius = blast.x, blast.y, blast.radius
  local swell, heat = burst(0.05 + 3 * age), math.max(0, 1 - 1.8 * age)
  cloud(blast, 0.4 * swell + 0.25 * age, palette.fade(SMOKE, 0.45 * (1 - age)))
  cloud(blast, 0.42 * swell, palette.fade(palette.red, 0.6 * heat))
  cloud(blast, 0.33 * swell, palette.fade(palette.orange, 0.9 * heat))
  cloud(blast, 0.22 * swell * heat, palette.fade(palette.yellow, heat))
  draw.circle(x, y, 0.12 * radius * heat, palette.fade(palette.text, heat))
  draw.ring(x, y, radius * swell, palette.fade(palette.text, 1 - 2.5 * age), 3)
  for n = 1, SPARKS do
    local dx, dy, share = scatter(n)
    local head = radius * share * burst(1.3 * age)
    local tail = head * (0.7 + 0.3 * age)
    local color = palette.fade(palette.yellow, 1 - age)
    draw.line(x + tail * dx, y + tail * dy, x + head * dx, y + head * dy, color, 2)
  end
end

function painters.label(label, age)
  local _, bottom, _, top = draw.view()
  local y = label.y + 0.06 * (top - bottom) * burst(age)
  local color = palette.fade(palette.yellow, 2 * (1 - age))
  draw.text(label.x, y, label.text, { size = 18, color = color, align = "center", bold = true })
end

---@type Rule
local effects = { about = "Draws blasts and floating scores" }

function effects.tick(self)
  local showing = world.data.effects or {}
  while showing[1] and world.time - showing[1].start >= LIFETIME do
    table.remove(showing, 1)
  end
end

function effects.draw(self)
  for _, effect in ipairs(world.data.effects or {}) do
    painters[effect.kind](effect, math.clamp((world.time - effect.start) / LIFETIME, 0, 1))
  end
end

return effects
