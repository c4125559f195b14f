-- A benchmark: a full grid of `optimove` cars, racing without end. Give it a circuit by `--track`.

local grid = require("lib/grid")

local params = table.clone(grid.params)
params.count = { default = 20, min = 1, max = 200, step = 1, about = "The number of cars" }

---@type Scene
local scene =
  { about = "Twenty optimove cars, lapping for ever", category = "benchmark", params = params }

function scene.setup(self)
  if not world.track then
    world.use_track("summit")
  end
  for place = 1, self.count do
    local spec = grid.car(self, place, self.count)
    -- With no rule to keep it up to date, a stale `distance` would mislead the drivers.
    spec.controller, spec.data = "optimove", nil
    local body = world.spawn(spec)
    if place == math.ceil(self.count / 2) then
      self.watched = body
    end
  end
end

function scene.draw(self)
  if self.watched.valid then
    draw.camera({ follow = self.watched, span = 140 * grid.scale(self) })
  end
end

return scene
