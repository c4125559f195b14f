-- The iterators that keep a place. They are compiled as a script's text is, so that a script can
-- store one, and see nothing that a script could not.

-- This file loads before the sandbox is ready, so the global `next` would be Luau's own.
---@type fun(t: table): any[], function, function
local keys_of, next_in_order, find = ...

local iterators = {}

---Keys that are added on the way are not visited.
---@param t table
---@return (fun(t: table?, key: any): any, any), table, nil
function iterators.pairs(t)
  if type(t) ~= "table" then
    error("pairs needs a table, not " .. type(t), 2)
  end
  local keys, place = keys_of(t), 0
  local count = #keys
  local function step(given, last)
    -- A caller may go on from a key of its own choosing.
    if given and not rawequal(last, keys[place]) then
      return next_in_order(given, last)
    end
    while place < count do
      place = place + 1
      local key = keys[place]
      local value = rawget(t, key)
      if value ~= nil then
        return key, value
      end
    end
    return nil
  end
  return step, t, nil
end

---@param text string
---@param pattern string
---@return fun(): any ...
function iterators.gmatch(text, pattern)
  if type(text) ~= "string" and type(text) ~= "number" then
    error("gmatch needs a string, not " .. type(text), 2)
  end
  text, pattern = string.sub(text, 1), string.gsub(pattern, "^%^", "%%^")
  local from = 1
  local function found(first, last, ...)
    if not first then
      from = #text + 2
      return
    end
    from = math.max(last, first) + 1
    if select("#", ...) == 0 then
      return string.sub(text, first, last)
    end
    return ...
  end
  return function()
    return found(find(text, pattern, from))
  end
end

return iterators
