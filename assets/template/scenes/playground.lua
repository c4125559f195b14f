-- A scene builds a world. `setup` runs when you restart (F8); all else takes effect as you save.

local arena = require("lib/arena")
local hud = require("lib/hud")

local OUTLINE = arena.octagon(24, 14, 4)

---@type Scene
local playground = { about = "A place to try things" }

function playground.setup(self)
  world.add_field("gravity")
  world.add_rule("sandbox_keys")
  arena.fence(OUTLINE)
  world.spawn({
    name = "player",
    radius = 1,
    mass = 50,
    color = "#ffd45e",
    controller = "mouse",
    grip = 30,
    top_speed = 20,
  })
  world.spawn({ name = "ball", x = -10, z = 6, radius = 1, color = "#4fd1e0", landing = "elastic" })
  world.add_pad({ script = "trampoline", x = 10, y = 0, radius = 2.5 })
end

function playground.draw(self)
  arena.draw(OUTLINE)
  hud.hint("Point away from the centre to move. Jumps: " .. (world.data.jumps or 0))
  hud.ending()
end

return playground
