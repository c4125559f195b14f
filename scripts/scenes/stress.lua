-- Mistakes that would stall a physics engine. Each tick stays short, and the game says what it gave up.

local arena = require("lib/arena")
local lattice = require("lib/lattice")

local SIDE = 20

---@type Scene
local stress = {
  about = "Worlds too crowded or too fast to work out exactly",
  category = "benchmark",
  params = {
    mistake = {
      default = "overfull",
      choices = { "overfull", "bouncy", "piston", "breeding", "endless" },
    },
    count = { default = 450, min = 1, max = 250000, step = 1, about = "Of an overfull room" },
  },
}

---@param spec? BodySpec
local function spawn_anywhere(spec)
  spec = spec or {}
  spec.x, spec.y = 0.5 + math.random() * (SIDE - 1), 0.5 + math.random() * (SIDE - 1)
  world.spawn(spec)
end

function stress.setup(self)
  self.outline = lattice.enclose(SIDE, SIDE)
  if self.mistake == "overfull" then
    for _ = 1, self.count do
      spawn_anywhere({ vx = math.random() * 4 - 2 })
    end
  elseif self.mistake == "bouncy" then
    lattice.fill({ responses = { { "bounce", restitution = 1.2 } } }, 100, 2, 5)
  elseif self.mistake == "piston" then
    lattice.fill({}, 196, 1.4, 2)
    world.spawn({ length = SIDE + 2, x = SIDE / 2, y = SIDE + 1, vy = -1, mass = math.huge })
  elseif self.mistake == "breeding" then
    lattice.fill({ responses = { "split" } }, 100, 2, 5)
  end
end

function stress.tick(self)
  while self.mistake == "endless" do
    spawn_anywhere()
  end
end

function stress.draw(self)
  arena.draw(self.outline)
end

return stress
