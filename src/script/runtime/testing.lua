-- The `test` table. A test runs as a coroutine, and yields whatever it wants the game to do.

---@type table<string, function>
local host = ...

local test = {}

for _, name in ipairs({ "step", "scene", "key", "text", "down", "up", "mouse", "axis" }) do
  test[name] = function(...)
    local refusal = coroutine.yield(name, ...)
    if refusal then
      error(refusal, 2)
    end
  end
end

---@param ... string
function test.tap(...)
  for _, key in ipairs({ ... }) do
    for _, change in ipairs({ "down", "up" }) do
      local refusal = coroutine.yield(change, key) or coroutine.yield("step")
      if refusal then
        error(refusal, 2)
      end
    end
  end
end

---@param got any
---@param want number
---@param tolerance? number By default a billionth of `want`, or of 1 if that is more.
function test.near(got, want, tolerance)
  tolerance = tolerance or math.abs(want) < math.huge and 1e-9 * math.max(1, math.abs(want)) or 0
  local close = type(got) == "number" and (got == want or math.abs(got - want) <= tolerance)
  if not close then
    error(("got %s, but want %s give or take %s"):format(tostring(got), want, tolerance), 2)
  end
end

---Tables are equal if they have equal contents.
---@param a any
---@param b any
---@param visited table<table, table>
---@return boolean
local function equal(a, b, visited)
  if a == b or type(a) ~= "table" or type(b) ~= "table" or visited[a] == b then
    return a == b or visited[a] == b and b ~= nil
  end
  visited[a] = b
  for key, value in next, a do
    if not equal(value, b[key], visited) then
      return false
    end
  end
  for key in next, b do
    if a[key] == nil then
      return false
    end
  end
  return true
end

---@param got any
---@param want any
function test.equal(got, want)
  if not equal(got, want, {}) then
    error(("got %s, but want %s"):format(host.show(got), host.show(want)), 2)
  end
end

---A function that runs `body` until it next wants something, and returns that as a list.
---@param body function
---@return fun(refusal: string?): any[]
local function start(body)
  local thread = coroutine.create(function()
    local ok, problem = xpcall(body, host.keep_frames)
    return ok and "done" or "failed", problem
  end)
  return function(refusal)
    local wanted = { select(2, coroutine.resume(thread, refusal)) }
    if wanted[1] == "failed" then
      error(wanted[2], 0)
    end
    return wanted
  end
end

return { test = test, start = start }
