-- Balls that fall together and come to rest: thousands of lasting contacts, with no sleeping.

local arena = require("lib/arena")
local lattice = require("lib/lattice")

local SPACING, SPEED = 2, 5

---@type Scene
local heap = {
  about = "Balls pulled into a heap",
  category = "benchmark",
  params = {
    count = { default = 2000, min = 0, max = 250000, step = 1 },
    hull = { default = "sphere", choices = { "sphere", "box" } },
  },
}

function heap.setup(self)
  local spec = self.hull == "box" and { length = 1 } or {}
  spec.responses = { { "bounce", restitution = 0.3 } }
  local side = lattice.fill(spec, self.count, SPACING, SPEED)
  self.outline = lattice.enclose(side, side)
  world.add_field({ "funnel", x = side / 2, y = side / 2, strength = 5 })
  world.add_field({ "drag", rate = 0.5 })
  world.add_rule("pause")
end

function heap.draw(self)
  arena.draw(self.outline)
end

return heap
