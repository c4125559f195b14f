-- The host's own Lua functions. Scripts cannot reach them.

---@type table<string, function>
local host = ...

local prelude = { ipairs_step = ipairs({}), codes_step = utf8.codes("") }

---Makes the metatable of the parameters' table, through which `self.body` and `self.pad` are found.
---@param owner_of fun(key: string): any
function prelude.use_owners(owner_of)
  prelude.owner = table.freeze({
    __index = function(_, key)
      return (key == "body" or key == "pad") and owner_of(key) or nil
    end,
  })
end

---The `__newindex` of a `self`.
---@param self table
---@param key any
---@param value any
function prelude.assign(self, key, value)
  local present = self[key]
  if present ~= nil then
    local is_owner = (key == "body" or key == "pad") and type(present) == "userdata"
    local what = is_owner and "the script's owner" or "a parameter"
    error(("self.%s is %s and cannot be assigned to"):format(key, what), 2)
  end
  rawset(self, key, value)
end

---The metatable of a `self` whose parameters have these values.
---@param params table<string, any>
---@return table
function prelude.self_metatable(params)
  local index = setmetatable(params, prelude.owner)
  return { __metatable = "self", __index = index, __newindex = prelude.assign }
end

---The `loadstring` of the file that has these globals.
---@param globals table
---@return fun(text: string): function?, string?
function prelude.loadstring(globals)
  return function(text)
    if type(text) ~= "string" then
      error("loadstring needs a string, not " .. type(text), 2)
    end
    host.pay_to_compile(text)
    return host.compile(text, globals)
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

---Calls a timer's function.
---@param self table
---@param named? function The one that it names, if it was not given one.
---@param arguments table As `table.pack` gives them.
function prelude.spread(self, named, arguments)
  local callee = named or arguments.callee
  callee(self, table.unpack(arguments, 1, arguments.n))
end

---Calls a function, and leaves its results in `into` as `table.pack` would.
---@param self table
---@param callee function
---@param into table
function prelude.collect(self, callee, into, ...)
  local results = table.pack(callee(self, ...))
  table.move(results, 1, results.n, 1, into).n = results.n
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
