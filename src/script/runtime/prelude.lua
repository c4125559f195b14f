-- The host's own Lua functions. Scripts cannot reach them.

---@type table<string, function>, function
local host, freeze = ...

local prelude = {}

---What `self` reads once it and its parameters have no such key.
local owner = {
  __index = function(_, key)
    return (key == "body" or key == "pad") and host.owner(key) or nil
  end,
}

---The metatable of a `self` whose parameters have these values.
---@param params table<string, any>
---@return table
function prelude.self_metatable(params)
  return {
    __metatable = "self",
    __index = setmetatable(params, owner),
    __newindex = function(self, key, value)
      local kind = type(value)
      if params[key] ~= nil then
        local what = rawget(params, key) == nil and "the script's owner" or "a parameter"
        error(("self.%s is %s and cannot be assigned to"):format(key, what), 2)
      end
      local flaw = (kind == "function" or kind == "thread") and host.flaw_in(value)
      if flaw then
        error(("a %s cannot be stored in self.%s: it is %s"):format(kind, tostring(key), flaw), 2)
      end
      rawset(self, key, value)
    end,
  }
end

---A `require` that asks `load` once for each name.
---@param load fun(name: string): any
---@return fun(name: string): any
function prelude.cached_require(load)
  local loaded = {}
  return function(name)
    if loaded[name] == nil then
      local value = load(name)
      loaded[name] = value
    end
    return loaded[name]
  end
end

---The `__index` of the globals.
---@param storage fun(): table
---@param unknown fun(globals: table, name: string)
---@return fun(globals: table, name: string): any
function prelude.missing_global(storage, unknown)
  return function(globals, name)
    if name == "storage" then
      return storage()
    end
    return unknown(globals, name)
  end
end

---Runs a file's code. Then it freezes what that returns, and all that is in the tables that are
---listed in `holders` by then: the file's globals, at the least.
---@param chunk function
---@param holders table[]? Nil to freeze nothing.
---@return any
function prelude.run_file(chunk, holders)
  local result = chunk()
  for _, holder in ipairs(holders or {}) do
    for _, value in next, holder do
      freeze(value)
    end
  end
  return holders and freeze(result) or result
end

---Calls a timer's function.
---@param self table
---@param callee function
---@param arguments table As `table.pack` gives them.
function prelude.spread(self, callee, arguments)
  callee(self, table.unpack(arguments, 1, arguments.n))
end

---Asks a field about `count` bodies, and lists four results for each in `answers`.
---@param at function
---@param self table
---@param bodies any[]
---@param count integer
---@param dt number
---@param answers any[]
function prelude.ask_each(at, self, bodies, count, dt, answers)
  for place = 1, count do
    local ax, ay, az, hold = at(self, bodies[place], dt)
    local last = 4 * place
    answers[last - 3], answers[last - 2], answers[last - 1], answers[last] = ax, ay, az, hold
  end
end

---All that a console line returns, with their number in `n`.
---@param chunk function
---@return table
function prelude.results(chunk)
  return table.pack(chunk())
end

return prelude
