-- The battlefield, `maps/tanks.tmx`. Its tile set says what each wall does when it is shot: it
-- `becomes` another, or is gone and `leaves` some debris, after a `blast` of so many metres if it
-- has one. Its `cost` is how far an enemy would rather drive than shoot through it.

local field = {}

---Lays out the map, as `world.data.map`. Shells fly over ponds, but tanks cannot cross them.
function field.build()
  local map = world.add_map("tanks", { solid = "walls", above = "trees" })
  world.data.map = map
  for _, pond in ipairs(field.places("pond")) do
    world.add_wall({ points = pond.points, closed = true, group = "pond", color = "#0000" })
  end
end

---@param class string
---@return MapObject[]
function field.places(class)
  local found = {}
  for _, object in ipairs(world.data.map.objects) do
    if object.class == class then
      table.insert(found, object)
    end
  end
  return found
end

---The properties of the wall in a cell, if it is one that breaks.
---@param column integer
---@param row integer
---@return table?
function field.breakable(column, row)
  local map = world.data.map
  local tile = map.tiles[map:get("walls", column, row) or 0]
  return tile and tile.properties
end

---For `lib/path`.
---@return PathGrid
function field.grid()
  local map = world.data.map
  local function cost(column, row)
    if map:get("walls", column, row) then
      return (field.breakable(column, row) or {}).cost
    end
    return not map:get("water", column, row) and 1
  end
  return { width = map.width, height = map.height, cost = cost }
end

---Damages the wall in a cell. Returns its properties, if it is one that breaks.
---@param column integer
---@param row integer
---@return table?
function field.strike(column, row)
  local map, wall = world.data.map, field.breakable(column, row)
  if wall then
    map:set("walls", column, row, wall.becomes)
    if wall.leaves then
      map:set("debris", column, row, wall.leaves)
    end
  end
  return wall
end

return field
