-- Finding things in a level by their names.

local level = {}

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
