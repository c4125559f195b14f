-- Every kind of joint. The bench and the works are seen from the side, and the yard from above.

local arena = require("lib/arena")
local bench = require("lib/machines/bench")
local hud = require("lib/hud")
local palette = require("lib/palette")
local works = require("lib/machines/works")
local yard = require("lib/machines/yard")

---@type Scene
local machines = {
  about = "Hinges, ropes, springs, gears, wheels and a winch to pull about",
  category = "demo",
  params = {
    ball = { default = 400, min = 1, max = 5000, unit = "kg", about = "The wrecking ball" },
    rope = { default = 7, min = 1, max = 16, unit = "m" },
    spring = { default = 150, min = 20, max = 2000, unit = "N/m" },
    weld = { default = 8000, min = 0, max = 100000, unit = "N", about = "What breaks one" },
    mill = { default = 1, min = -10, max = 10, unit = "rad/s" },
    lift = { default = 3, min = 0, max = 20, unit = "m/s" },
  },
}

function machines.setup(self)
  self.bench, self.yard, self.works = bench.build(), yard.build(), works.build()
  bench.tune(self.bench, self)
  world.add_rule("hand")
  world.add_rule("pause")
end

function machines.tick(self)
  bench.tune(self.bench, self)
  yard.tick(self.yard)
  works.tick(self.works)
end

function machines.draw(self)
  draw.camera({ x1 = -33.5, y1 = -19.5, x2 = 61.5, y2 = 21 })
  arena.draw(bench.OUTLINE, "#1c2431")
  arena.draw(yard.OUTLINE, palette.floor)
  arena.draw(works.UPPER, "#1c2431")
  arena.draw(works.LOWER, "#1c2431")
  bench.draw()
  works.draw()
  yard.draw(self.yard)
  hud.hint("Drag anything with the mouse. The arrow keys drive the truck.")
end

return machines
