---@meta
-- Only in a file under `tests/`. Each test starts in an empty world, with a scene's rights.

---@class Test
test = {}

---Runs the game.
---@param ticks? integer One by default.
function test.step(ticks) end

---Starts a scene afresh.
---@param name string
---@param values? table<string, Value> Parameters: `{ ["gas.count"] = 10 }`.
function test.scene(name, values) end

---Presses a key, for the next tick.
---@param name string
function test.key(name) end

---Types some text, for the next tick.
---@param typed string
function test.text(typed) end

---Moves a gamepad's stick or trigger.
---@param name string
---@param value number
function test.axis(name, value) end

---Holds a key or button down.
---@param name string
function test.down(name) end

---Lets it go.
---@param name string
function test.up(name) end

---Holds each key in turn for a tick, with a tick after it.
---@param ... string
function test.tap(...) end

---Moves the cursor.
---@param x number From the window's centre, in half window heights.
---@param y number
---@param world_x? number The point of the world under it.
---@param world_y? number
function test.mouse(x, y, world_x, world_y) end

---Fails unless two numbers are close.
---@param got number
---@param want number
---@param tolerance? number By default a billionth of `want`, or of 1 if that is more.
function test.near(got, want, tolerance) end

---Fails unless two values are equal. Tables are compared by their contents.
---@param got any
---@param want any
function test.equal(got, want) end
