-- An arena of toys made from the shipped fields, pads and responses. The floor says which file is
-- behind each toy: open it, change it and save.

local arena = require("lib/arena")
local balls = require("lib/balls")
local effects = require("lib/effects")
local hud = require("lib/hud")
local noises = require("lib/noises")
local palette = require("lib/palette")
local toys = require("lib/toys")

local OUTLINE = arena.octagon(39, 21, 6)
local PEN = { 24, -6, 34, -6, 34, 6, 24, 6 }
local PLANET = { "attractor", x = -24, y = 9, strength = 16, radius = 2.5, reach = 9 }
local BOMBS = { { 13, -13 }, { 22, -15 }, { 17, 12 } }
local CRATES = { { 17, -11 }, { 17, -14 }, { 17, -17 }, { 25, -11.5 } }
local BUMPERS = { { -6, 11 }, { 0, 15 }, { 6, 11 } }
local RESTOCK_EVERY = 8 -- seconds

local SIGNS = {
  { -24, 18.5, "fields/attractor" },
  { -24, -19, "fields/wind, drag" },
  { 0, 18.5, "responses/score" },
  { 20, -19.5, "responses/explode, damage" },
  { 29, 12.5, "responses/game_over" },
  { 19, -3.5, "pads/jump" },
  { -13, -3.5, "pads/boost" },
  { -3, -19, "controllers/constant, responses/deflect" },
}

---@type Scene
local sandbox = {
  about = "An arena to play in",
  params = { balls = { default = 10, min = 0, max = 28, step = 1, about = "In the rack" } },
}

---Bombs and crates come back to where they began, once they are gone and the place is clear.
---@param self Self
local function restock(self)
  for make, places in pairs({ bomb = BOMBS, crate = CRATES }) do
    for i, at in ipairs(places) do
      local last = self.stock[make][i]
      if not last or (not last.valid and world.is_free(at[1], at[2], 1.6)) then
        self.stock[make][i] = toys[make](at[1], at[2])
      end
    end
  end
end

---@param count integer
local function rack(count)
  local row, seat = 0, 0
  for _ = 1, count do
    local ball = balls.random(0.7, 20)
    ball.x, ball.y = 6 + 1.75 * row, 2 * seat - row
    world.spawn(ball)
    row, seat = seat == row and row + 1 or row, seat == row and 0 or seat + 1
  end
end

function sandbox.init(self)
  self.stock = { bomb = {}, crate = {} }
  self.restock_at = RESTOCK_EVERY
end

function sandbox.setup(self)
  world.data.score = 0
  world.add_field("gravity")
  world.add_field(PLANET)
  world.add_rule("sandbox_keys")
  arena.fence(OUTLINE)
  toys.vessel(0, 0)

  -- The way over this low wall, and back, is by the jump pads.
  arena.fence(PEN, { height = 0.6, color = palette.yellow })
  world.add_pad({ script = "jump", x = 19, y = 0, radius = 2.2 })
  world.add_pad({ script = "jump", x = 29, y = -3.2, radius = 1.6 })
  world.add_pad({ script = "boost", x = -13, y = 0, radius = 2.2, color = palette.orange })
  toys.bumper(31, 3, 50)
  toys.hazard(31, 16)
  for _, at in ipairs(BUMPERS) do
    toys.bumper(at[1], at[2], 5)
  end
  restock(self)
  for i = 1, 2 do
    toys.drone(-9 + 4 * i, -8 - 3 * i, 1.2 * i + 1.5)
  end
  for i = 1, 3 do
    toys.moon(PLANET, 2 + 1.7 * i, 2.1 * i)
  end
  for i = 1, 5 do
    toys.balloon(-34 + 2 * i, -7 - 1.9 * i)
  end
  rack(self.balls)
  world.add_rule("pause")
end

function sandbox.tick(self)
  if world.paused then
    return
  end
  noises.hits("bump", 20)
  for _, crate in ipairs(self.stock.crate) do
    if crate.valid and crate.data.damage == 1 then
      world.data.score = world.data.score + 20
      effects.blast(crate.x, crate.y, 3)
      effects.label(crate.x, crate.y, "+20")
      crate:remove()
    end
  end
  if world.time >= self.restock_at then
    self.restock_at = world.time + RESTOCK_EVERY
    restock(self)
  end
end

function sandbox.draw(self)
  arena.draw(OUTLINE)
  draw.polygon(PEN, palette.fade(palette.yellow, 0.06))
  for x = -36, 36, 4 do
    for y = -16, 16, 4 do
      draw.circle(x, y, 0.08, palette.fade(palette.dim, 0.35))
    end
  end
  hud.captions(SIGNS, 0.65)
  toys.decorate()

  local player = world.find("player")
  if player then
    draw.camera({ follow = player, span = 48 })
  end
  hud.panel(hud.MARGIN, hud.MARGIN, 120, 64)
  hud.stat(hud.MARGIN + 16, hud.MARGIN + 10, "score", world.data.score, palette.yellow)
  hud.ending()
end

return sandbox
