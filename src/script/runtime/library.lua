-- Changes to Luau's standard library that keep it within the budget, and the same on every run.
-- It runs once, before any script, and is given the globals that scripts will see and a few
-- functions of the host's. It returns `table.freeze`.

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
  return size(list) - (tonumber(place) or math.huge)
end

---How many bytes of `text` lie from `first` to `last`, either of which may count from the end.
---@param text any
---@param first any
---@param last any
---@return number
local function spanned(text, first, last)
  local from, length = tonumber(first) or 1, size(text)
  local to = tonumber(last) or from
  return math.min(to < 0 and length + to or to, length)
    - math.max(from < 0 and length + from or from, 0)
end

for _, name in ipairs({ "clear", "clone", "concat", "find", "maxn" }) do
  meter(table, name, size)
end
meter(table, "remove", shifted)
meter(table, "insert", function(list, place, ...)
  return select("#", ...) > 0 and shifted(list, place)
end)
meter(table, "unpack", function(list, first, last)
  return (tonumber(last) or size(list)) - (tonumber(first) or 1)
end)
meter(string, "byte", spanned)
meter(utf8, "codepoint", spanned)
meter(utf8, "offset", function(text, count)
  return math.min(size(text), math.abs(tonumber(count) or 0))
end)
meter(globals, "tonumber", size)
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

---Makes the host's errors plain strings, like any other, and charges for unwinding. A formula is
---tried with its tables read-only, so it may neither catch an error nor ask what is frozen.
---@param ok boolean
---@return boolean, any ...
local function caught(ok, ...)
  if ok then
    return true, ...
  end
  spend(ERROR_COST)
  host.no_formula()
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

---`%*` and strings in backticks, which Luau turns into it, would show addresses too.
local format = string.format
rawset(string, "format", function(pattern, ...)
  if type(pattern) ~= "string" or not find(pattern, "%*", 1, true) then
    return format(pattern, ...)
  end
  local values = native.pack(...)
  for i = 1, values.n do
    local kind = type(values[i])
    if kind == "table" or kind == "function" or kind == "thread" then
      values[i] = globals.tostring(values[i])
    end
  end
  return format(pattern, native.unpack(values, 1, values.n))
end)

function globals.print(...)
  local values = table.pack(...)
  for i = 1, values.n do
    local value = values[i]
    local plain = type(value) == "table" and globals.tostring(value) == "table"
    values[i] = plain and host.show(value) or globals.tostring(value)
  end
  host.print(native.concat(values, "\t"))
end

local LAST_RANK = 2 ^ 40
local NO_ORDER = "pairs cannot put keys that are tables or functions in a fixed order, "
  .. "which a replay needs; use a list, or an id as the key"

---Whether `t` is a weak table that a loading file goes through, as a class library does to give a
---new method to each subclass. The order makes no difference to that.
---@param t table
---@return boolean
local function is_registry(t)
  local meta = getmetatable(t)
  return type(meta) == "table" and rawget(meta, "__mode") ~= nil and host.loading()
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
      if rank == math.huge and is_registry(t) then
        rank = LAST_RANK + #ranks
      elseif ranked[rank] ~= nil then
        error(NO_ORDER, 3)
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

---Freezing is deep, so that the host need not look inside a frozen table. A table that is
---read-only already may only be locked for now, and then the host is told: see `vm/lock.rs`.
---@generic T
---@param root T
---@return T
local function freeze(root)
  host.no_formula()
  local queue, count = { root }, 1
  local parents, partly = {}, false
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
          queue[count], parents[value] = inner, true
          partly = partly or native.isfrozen(inner) and host.may_thaw(inner)
        end
      end
    end
  end
  if partly then
    for parent in next, parents do
      host.mark_partly_frozen(parent)
    end
  end
  return root
end
rawset(table, "freeze", freeze)
rawset(table, "isfrozen", function(value)
  host.no_formula()
  return native.isfrozen(value)
end)

return freeze
