-- Elastic bodies in a closed room. Their energy never changes, which the profile view will show.
-- It is also the benchmark, and its layouts are the cases that a broad phase finds hard.

local arena = require("lib/arena")
local lattice = require("lib/lattice")

local SPACING = 2
local SPARSE_SPACING = 2000
local WALLS_TO_A_SIDE = 1000
local SCALES = { 100, 30, 10, 3, 1 } -- of the mixed layout

---@type Scene
local gas = {
  about = "Balls that bounce for ever",
  category = "benchmark",
  params = {
    count = { default = 1000, min = 0, max = 250000, step = 1 },
    speed = { default = 5, min = 0, max = 1000, unit = "m/s" },
    swirl = { default = false, about = "Bend every path with a field" },
    crowd = { default = false, about = "Give every body a controller" },
    rough = { default = false, about = "Give every body friction, and count its hits" },
    hull = { default = "sphere", choices = { "sphere", "box" } },
    layout = { default = "even", choices = { "even", "mixed", "sparse", "walled", "resting" } },
  },
}

---Bands of ever smaller bodies, with about the same area for each size.
---@param spec BodySpec
---@param count integer
---@param speed number
---@return number width, number height
local function fill_mixed(spec, count, speed)
  local width = 2 * SPACING * math.max(SCALES[1] / 2, math.ceil(math.sqrt(count)))
  local cell, spawned = { x = 0, y = 0, size = 0 }, 0
  for _, scale in ipairs(SCALES) do
    cell.x, cell.y, cell.size = 0, cell.y + cell.size, SPACING * scale
    for _ = 1, math.min(count - spawned, math.ceil(count / scale ^ 2)) do
      if cell.x + cell.size > width then
        cell.x, cell.y = 0, cell.y + cell.size
      end
      lattice.spawn(spec, spawned, cell, speed, scale)
      cell.x, spawned = cell.x + cell.size, spawned + 1
    end
  end
  return width, cell.y + cell.size
end

function gas.setup(self)
  local spec = {
    length = self.hull == "box" and 1 or nil,
    controller = self.crowd and "wander" or nil,
    responses = self.rough and { "rough" } or nil,
  }
  local layout, width, height = self.layout, nil, nil
  if layout == "mixed" then
    width, height = fill_mixed(spec, self.count, self.speed)
  else
    local spacing = layout == "sparse" and SPARSE_SPACING or SPACING
    -- The first body runs along the bottom row, and leaves the others at rest.
    width = lattice.fill(spec, self.count, spacing, self.speed, layout == "resting" and 1 or nil)
  end
  self.outline =
    lattice.enclose(width, height or width, layout == "walled" and WALLS_TO_A_SIDE or 1)
  if self.swirl then
    world.add_field("swirl")
  end
  world.add_rule("pause")
end

function gas.draw(self)
  arena.draw(self.outline)
end

return gas
