-- Two thousand starlings at dusk, and a hawk on the mouse.
--   carom flock --mod docs/examples/flock

local hud = require("lib/hud")

local SKY = "#232c4d"

---@type Scene
local flock = {
  about = "A murmuration, and a hawk to scatter it",
  params = { count = { default = 2000, min = 1, max = 20000, step = 1 } },
  keys = { { "mouse", "fly the hawk" } },
}

function flock.setup(self)
  world.spawn({
    name = "hawk",
    y = -45,
    radius = 2.6,
    mass = 10,
    sprite = "hawk",
    controller = "hawk",
    grip = 60,
  })
  -- A sunflower spiral spreads any number of birds evenly.
  for i = 1, self.count do
    local angle, distance = i * math.pi * (3 - math.sqrt(5)), 1.25 * math.sqrt(i)
    local heading = angle + math.pi / 2 + math.random() - 0.5
    world.spawn({
      x = 1.5 * distance * math.cos(angle),
      y = 0.75 * distance * math.sin(angle),
      vx = 10 * math.cos(heading),
      vy = 10 * math.sin(heading),
      angle = heading,
      radius = 0.6,
      mass = 0.08,
      sprite = "bird",
      controller = "bird",
      responses = { "ghost" },
      grip = 30,
    })
  end
end

function flock.draw(self)
  draw.background(SKY)
  draw.camera({ x = 0, y = 0, span = 110 })
  hud.hint("The hawk flies to the cursor.")
end

return flock
