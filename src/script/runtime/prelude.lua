-- The part of the sandbox that is best said in Lua. It runs once, before any script, and is given
-- the globals that scripts will see and a few functions of the host's.

---@type table<string, any>, table<string, function>
local globals, host = ...

local native = table.clone(table)
local find, spend = string.find, host.spend

-- In steps: raising an error, and how many items of a list native code gets through in one.
local ERROR_COST = 1000
local ITEMS_A_STEP = 4
local SHORT = 64

---Charges for native work on `count` items, which the interrupt cannot see.
---@param count any
local function charge(count)
  if type(count) == "number" and count > SHORT then
    spend(count / ITEMS_A_STEP)
  end
end

---@param value any
---@return integer
local function size(value)
  return (type(value) == "table" or type(value) == "string") and rawlen(value) or 0
end

---Wraps `library[name]` so that it pays for `items(...)` items before it runs.
---@param library table
---@param name string
---@param items fun(...): any
local function meter(library, name, items)
  local original = library[name]
  library[name] = function(...)
    charge(items(...))
    return original(...)
  end
end

---@param list any
---@param place any
---@return number
local function shifted(list, place)
  return type(place) == "number" and size(list) - place or 0
end

for _, name in ipairs({ "clear", "clone", "concat", "find", "maxn", "unpack" }) do
  meter(table, name, size)
end
meter(table, "remove", shifted)
meter(table, "insert", function(list, place, value)
  return value ~= nil and shifted(list, place)
end)
meter(table, "sort", function(list)
  return size(list) * 32
end)
meter(table, "move", function(_, first, last)
  return (tonumber(last) or 0) - (tonumber(first) or 0)
end)
meter(string, "find", function(text, pattern)
  return size(text) * (1 + size(pattern) / 16) / 16
end)
meter(string, "rep", function(text, count)
  return size(text) == 0 and tonumber(count)
end)
meter(string, "split", size)
meter(utf8, "len", size)
globals.unpack = rawget(table, "unpack")

---Makes the host's errors plain strings, like any other, and charges for unwinding.
---@param ok boolean
---@return boolean, any ...
local function caught(ok, ...)
  if ok then
    return true, ...
  end
  spend(ERROR_COST)
  return false, typeof((...)) == "error" and host.explain((...)) or (...)
end

function globals.pcall(...)
  return caught(pcall(...))
end

function globals.xpcall(...)
  return caught(xpcall(...))
end

local resume = coroutine.resume
rawset(coroutine, "resume", function(...)
  return caught(resume(...))
end)

---An address would differ from run to run.
---@param value any
---@return string
function globals.tostring(value)
  local text = tostring(value)
  return type(value) ~= "string" and find(text, "^%a+: 0x%x+$") and type(value) or text
end

function globals.print(...)
  local values = table.pack(...)
  for i = 1, values.n do
    local value = values[i]
    local plain = type(value) == "table" and globals.tostring(value) == "table"
    values[i] = plain and host.show(value) or globals.tostring(value)
  end
  host.print(native.concat(values, "\t"))
end

---The keys of `t` in an order that depends on nothing but the keys.
---@param t table
---@return any[]
local function ordered_keys(t)
  local numbers, strings, ranks, ranked = {}, {}, {}, {}
  for key in next, t do
    if type(key) == "number" then
      numbers[#numbers + 1] = key
    elseif type(key) == "string" then
      strings[#strings + 1] = key
    else
      local rank = host.rank(key)
      if ranked[rank] ~= nil then
        error("pairs cannot put keys that are tables or functions in a fixed order; use a list", 3)
      end
      ranks[#ranks + 1], ranked[rank] = rank, key
    end
  end
  native.sort(numbers)
  native.sort(strings)
  native.sort(ranks)
  local keys = native.move(strings, 1, #strings, #numbers + 1, numbers)
  for _, rank in ipairs(ranks) do
    keys[#keys + 1] = ranked[rank]
  end
  return keys
end

---It returns a closure because Luau's `for` would ignore a function returned beside the table.
---@param t table
---@return fun(): any, any
function globals.pairs(t)
  if type(t) ~= "table" then
    error("pairs needs a table, not " .. type(t), 2)
  end
  local keys, place = ordered_keys(t), 0
  return function()
    while place < #keys do
      place = place + 1
      local key = keys[place]
      local value = rawget(t, key)
      if value ~= nil then
        return key, value
      end
    end
    return nil
  end
end

---Freezing is deep, so that the host need never look inside a frozen table.
---@generic T
---@param root T
---@return T
local function freeze(root)
  local queue, count = { root }, 1
  while count > 0 do
    local value = queue[count]
    count = count - 1
    if type(value) == "table" and not native.isfrozen(value) then
      native.freeze(value)
      count = count + 1
      queue[count] = getmetatable(value)
      for _, inner in next, value do
        if type(inner) == "table" then
          count = count + 1
          queue[count] = inner
        end
      end
    end
  end
  return root
end
rawset(table, "freeze", freeze)

local prelude = { freeze = freeze }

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
      elseif kind == "function" or kind == "thread" then
        local advice = "self holds only plain data, so that it can be saved"
        error(("a %s cannot be stored in self.%s: %s"):format(kind, tostring(key), advice), 2)
      end
      rawset(self, key, value)
    end,
  }
end

---A `require` that asks `load` once for each name.
---@param load fun(name: string): any
---@return fun(name: string): any
function prelude.remember(load)
  local loaded = {}
  return function(name)
    if loaded[name] == nil then
      local value = load(name)
      loaded[name] = value
    end
    return loaded[name]
  end
end

---Runs a file's code, and freezes what it returns and the globals that it made.
---@param chunk function
---@param environment table
---@return any
function prelude.run_file(chunk, environment)
  local result = freeze(chunk())
  for _, value in next, environment do
    freeze(value)
  end
  return result
end

---Makes the function that runs a field over a batch of bodies. `field_batch.rs` lays out the
---buffers. `wanted` has a bit for each number of a body that the field reads.
---@param bodies any
---@param answers any
---@return fun(at: function, self: table, dt: number, count: integer, wanted: integer): any, any, any
function prelude.field_batch(bodies, answers)
  local body = { x = 0, y = 0, z = 0, vx = 0, vy = 0, vz = 0, mass = 0, radius = 0 }
  return function(at, self, dt, count, wanted)
    local function wants(bit)
      return bit32.extract(wanted, bit) == 1
    end
    local x, y, z, vx, vy, vz = wants(0), wants(1), wants(2), wants(3), wants(4), wants(5)
    local bulk = wants(6) or wants(7)
    for done = 1, count do
      local from, to = done * 64 - 64, done * 24 - 16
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
      local ax, ay, az = at(self, body, dt)
      if type(ax) ~= "number" or type(ay) ~= "number" or type(az) ~= "number" then
        ax, ay, az = ax == nil and 0 or ax, ay == nil and 0 or ay, az == nil and 0 or az
        if type(ax) ~= "number" or type(ay) ~= "number" or type(az) ~= "number" then
          return ax, ay, az
        end
      end
      buffer.writef64(answers, to, ax)
      buffer.writef64(answers, to + 8, ay)
      buffer.writef64(answers, to + 16, az)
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
  return native.pack(chunk())
end

return prelude
