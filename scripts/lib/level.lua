-- Builds a layout that is written as plain data, like those in lib/levels.

---Each list holds what `world` takes. A joint names its bodies.
---@class Level
---@field version integer
---@field walls? table[]
---@field pads? table[]
---@field bodies? table[]
---@field joints? table[]
---@field fields? Reference[]
---@field rules? Reference[]

local level = {}

---@param name string?
local function body_called(name)
  return name and (world.find(name) or error("a joint names no body of the level: " .. name))
end

---@param layout Level
function level.build(layout)
  for _, field in ipairs(layout.fields or {}) do
    world.add_field(field)
  end
  for _, wall in ipairs(layout.walls or {}) do
    world.add_wall(wall)
  end
  for _, pad in ipairs(layout.pads or {}) do
    world.add_pad(pad)
  end
  for _, body in ipairs(layout.bodies or {}) do
    world.spawn(body)
  end
  for _, named in ipairs(layout.joints or {}) do
    local joint = table.clone(named)
    joint.a, joint.b = body_called(named.a), body_called(named.b)
    world.add_joint(joint)
  end
  for _, rule in ipairs(layout.rules or {}) do
    world.add_rule(rule)
  end
end

---Those of a list that have this name: specs of a level, or handles such as `world.joints()`.
---@generic T
---@param things T[]
---@param name string
---@return T[]
function level.named(things, name)
  local found = {}
  for _, thing in ipairs(things) do
    if thing.name == name then
      table.insert(found, thing)
    end
  end
  return found
end

return level
