-- Drops an exploding barrel now and then. `scenes` puts a rule into those scenes without
-- touching their files, so with this mod the sandbox gets barrels too.

local palette = require("lib/palette")
local spots = require("lib/spots")

local RADIUS, MOST = 0.9, 4

---@type Rule
local barrels = {
  about = "Drops exploding barrels near the player",
  scenes = { "derby", "sandbox" },
  params = { every = { default = 5, min = 0.5, max = 60, unit = "s" } },
}

function barrels.init(self)
  self.waited, self.barrels = 0, {}
end

function barrels.tick(self, dt)
  if world.paused then
    return
  end
  self.waited = self.waited + dt
  local player = world.find("player")
  if self.waited < self.every or not player then
    return
  end
  self.waited = 0
  for slot = 1, MOST do
    local last = self.barrels[slot]
    if not (last and last.valid) then
      local x, y = spots.free(player, RADIUS)
      self.barrels[slot] = x
        and world.spawn({
          name = "barrel",
          x = x,
          y = y,
          z = 8,
          radius = RADIUS,
          mass = 80,
          color = palette.red,
          fields = { "rolling" },
          responses = { "elastic", { "explode", trigger = 5, speed = 16 } },
        })
      return
    end
  end
end

return barrels
