---@meta
-- What Luau's standard library has and Lua 5.1's lacks.

---As `type`, but it names the host's own types too.
---@param value any
---@return string
function typeof(value) end

---@param x number
---@param min number
---@param max number
---@return number
function math.clamp(x, min, max) end

---@param x number
---@return integer
function math.round(x) end

---@param x number
---@return integer
function math.sign(x) end

---@param a number
---@param b number
---@param t number
---@return number
function math.lerp(a, b, t) end

---@param y number
---@param x? number
---@return number
function math.atan(y, x) end

---@param x number
---@param base? number
---@return number
function math.log(x, base) end

---@param x number
---@param from_min number
---@param from_max number
---@param to_min number
---@param to_max number
---@return number
function math.map(x, from_min, from_max, to_min, to_max) end

---@param x number
---@return boolean
function math.isnan(x) end

---@param x number
---@return boolean
function math.isinf(x) end

---@param x number
---@return boolean
function math.isfinite(x) end

---Perlin noise, from about -1 to 1.
---@param x number
---@param y? number
---@param z? number
---@return number
function math.noise(x, y, z) end

---A shallow copy, which is not frozen.
---@generic T: table
---@param t T
---@return T
function table.clone(t) end

---Makes a table, and all that it holds, read-only.
---@generic T: table
---@param t T
---@return T
function table.freeze(t) end

---@param t table
---@return boolean
function table.isfrozen(t) end

---@generic V
---@param count integer
---@param value? V
---@return V[]
function table.create(count, value) end

---@generic V
---@param list V[]
---@param value V
---@return integer?
function table.find(list, value) end

---@param t table
function table.clear(t) end

---@param text string
---@param separator? string
---@return string[]
function string.split(text, separator) end

---@param from table
---@param first integer
---@param last integer
---@param place integer
---@param to? table
---@return table
function table.move(from, first, last, place, to) end

---@param ... any
---@return table
function table.pack(...) end

---@generic T
---@param list T[]
---@param first? integer
---@param last? integer
---@return T ...
function table.unpack(list, first, last) end

---@param format string
---@param ... any
---@return string
function string.pack(format, ...) end

---@param format string
---@return integer
function string.packsize(format) end

---@param format string
---@param bytes string
---@param place? integer
---@return any ...
function string.unpack(format, bytes, place) end

---@return boolean
function coroutine.isyieldable() end

---@param thread thread
---@return boolean ok
---@return any error
function coroutine.close(thread) end
