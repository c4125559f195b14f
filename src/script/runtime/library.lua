-- Changes to Luau's standard library that keep it within the budget, and the same on every run.
-- It runs once, before any script, and is given the globals that scripts will see and a few
-- functions of the host's.

---@type table<string, any>, table<string, function>, table<string, function>
local globals, host, iterators = ...

local native = table.clone(table)
local byte, find, spend = string.byte, string.find, host.spend

-- In steps: raising an error, and how many items of a list native code gets through in one.
local ERROR_COST = 1000
local ITEMS_A_STEP = 4
local SHORT = 64
local CARET = byte("^")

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

for _, name in ipairs({ "clear", "clone", "maxn" }) do
  meter(table, name, function(t)
    return type(t) == "table" and host.count(t)
  end)
end
meter(table, "concat", function(list, _, first, last)
  return math.min(size(list), (tonumber(last) or size(list)) - (tonumber(first) or 1))
end)
meter(table, "find", size)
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
meter(string, "rep", function(text, count)
  return size(text) == 0 and tonumber(count)
end)
meter(string, "split", function(text, separator)
  return size(text) * (1 + size(separator) / 256)
end)
meter(utf8, "len", size)
globals.unpack = rawget(table, "unpack")

---Charges for a search that began at `from`, as far as it went, and gives its results.
---@param text any
---@param pattern any
---@param from any
---@return any ...
local function searched(text, pattern, from, ...)
  charge(spanned(text, from, ... or -1) * (1 + size(pattern) / 16) / 16)
  return ...
end

rawset(string, "find", function(text, pattern, from, is_plain)
  if not is_plain and type(pattern) == "string" and byte(pattern) == CARET then
    -- It looks in one place, and matching pays its own way.
    return find(text, pattern, from)
  end
  -- A search for a long text could stall before it was paid for.
  charge(size(pattern) > SHORT and size(text) * size(pattern) / 256)
  return searched(text, pattern, from, find(text, pattern, from, is_plain))
end)

---Makes the host's errors plain strings, like any other.
---@param problem any
---@return any
local function plain(problem)
  return typeof(problem) == "error" and host.explain(problem) or problem
end

---Charges for unwinding. A formula is tried with its tables read-only, so it may not catch an error.
---@param ok boolean
---@return boolean, any ...
local function caught(ok, ...)
  if ok then
    return true, ...
  end
  spend(ERROR_COST)
  host.no_formula()
  return false, plain((...))
end

function globals.pcall(...)
  return caught(pcall(...))
end

function globals.xpcall(body, handler, ...)
  local function handle(problem)
    return handler(plain(problem))
  end
  return caught(xpcall(body, type(handler) == "function" and handle or handler, ...))
end

for _, name in ipairs({ "create", "wrap" }) do
  local make = rawget(coroutine, name)
  rawset(coroutine, name, function(body)
    return host.made_coroutine(make(body))
  end)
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
  local _, _, kind = find(text, "^(%a+): 0x%x+$")
  return kind ~= "string" and kind == typeof(value) and type(value) or text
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
    local is_bare = type(value) == "table" and globals.tostring(value) == "table"
    values[i] = is_bare and host.show(value) or globals.tostring(value)
  end
  host.print(native.concat(values, "\t"))
end

globals.pairs = iterators.pairs
rawset(string, "gmatch", iterators.gmatch)

rawset(table, "foreach", function(t, visit)
  for key, value in iterators.pairs(t) do
    local result = visit(key, value)
    if result ~= nil then
      return result
    end
  end
  return nil
end)

---Luau's own makes a new function each time, which could not be stored.
local codes, codes_step = utf8.codes, utf8.codes("")
rawset(utf8, "codes", function(text)
  return codes_step, select(2, codes(text))
end)
