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

---Makes the function that runs a field over a batch of bodies. `field_batch.rs` lays out the
---buffers. `wanted` has a bit for each number of a body that the field reads.
---@param bodies any
---@param answers any
---@return fun(at: function, self: table, dt: number, count: integer, wanted: integer): ...
function prelude.field_batch(bodies, answers)
  local body = { x = 0, y = 0, z = 0, vx = 0, vy = 0, vz = 0, mass = 0, radius = 0 }
  return function(at, self, dt, count, wanted)
    local function wants(bit)
      return bit32.extract(wanted, bit) == 1
    end
    local x, y, z, vx, vy, vz = wants(0), wants(1), wants(2), wants(3), wants(4), wants(5)
    local bulk = wants(6) or wants(7)
    for done = 1, count do
      local from, to = done * 64 - 64, done * 32 - 24
      if x or y then
        body.x, body.y = buffer.readf64(bodies, from), buffer.readf64(bodies, from + 8)
      end
      if z then
        body.z = buffer.readf64(bodies, from + 16)
      end
      if vx or vy then
        body.vx, body.vy = buffer.readf64(bodies, from + 24), buffer.readf64(bodies, from + 32)
      end
      if vz then
        body.vz = buffer.readf64(bodies, from + 40)
      end
      if bulk then
        body.mass, body.radius =
          buffer.readf64(bodies, from + 48), buffer.readf64(bodies, from + 56)
      end
      local ax, ay, az, hold = at(self, body, dt)
      if hold == nil then
        hold = 0
      elseif type(hold) ~= "number" then
        return ax, ay, az, hold
      end
      if type(ax) ~= "number" or type(ay) ~= "number" or type(az) ~= "number" then
        ax, ay, az = ax == nil and 0 or ax, ay == nil and 0 or ay, az == nil and 0 or az
        if type(ax) ~= "number" or type(ay) ~= "number" or type(az) ~= "number" then
          return ax, ay, az
        end
      end
      buffer.writef64(answers, to, ax)
      buffer.writef64(answers, to + 8, ay)
      buffer.writef64(answers, to + 16, az)
      buffer.writef64(answers, to + 24, hold)
      buffer.writef64(answers, 0, done)
    end
    return nil
  end
end

local hit = { speed = 0, mass = 0 }

---Applies a law that reads no more of its hit than this.
---@param impulse function
---@param self table
---@param speed number
---@param mass number
---@return any ...
function prelude.formula(impulse, self, speed, mass)
  hit.speed, hit.mass = speed, mass
  return impulse(self, hit)
end

---All that a console line returns, with their number in `n`.
---@param chunk function
---@return table
function prelude.results(chunk)
  return table.pack(chunk())
end

return prelude
