---@meta
-- The basic functions that the sandbox has. They replace the language server's own list, which
-- has `load`, `_G` and others that scripts cannot use.

_VERSION = "Luau"

---@generic T
---@param value? T
---@param message? any
---@param ... any
---@return T
---@return any ...
function assert(value, message, ...) end

---A `level` of 2 blames the caller.
---@param message any
---@param level? integer
function error(message, level) end

---@param value any
---@return table
function getmetatable(value) end

---@param t table
---@param metatable? table
---@return table
function setmetatable(t, metatable) end

---@generic T: table, V
---@param list T
---@return fun(list: V[], i?: integer): integer, V
---@return T
---@return integer
function ipairs(list) end

---In a fixed order: numbers, then strings, then booleans and handles, and then tables and functions
---as they were made.
---@generic T: table, K, V
---@param t T
---@return fun(t: table<K, V>, key?: K): K, V
---@return T
function pairs(t) end

---In the order of `pairs`.
---@generic K, V
---@param t table<K, V>
---@param key? K
---@return K?
---@return V?
function next(t, key) end

---@param f function
---@param ... any
---@return boolean ok
---@return any result
---@return any ...
function pcall(f, ...) end

---@param f function
---@param handler function
---@param ... any
---@return boolean ok
---@return any result
---@return any ...
function xpcall(f, handler, ...) end

---Shows the contents of tables too.
---@param ... any
function print(...) end

---@param a any
---@param b any
---@return boolean
function rawequal(a, b) end

---@param t table
---@param key any
---@return any
function rawget(t, key) end

---@param value table|string
---@return integer
function rawlen(value) end

---@param t table
---@param key any
---@param value any
---@return table
function rawset(t, key, value) end

---What the file `name`, such as `"lib/car"` or `"lib.car"`, returns.
---@param name string
---@return unknown
function require(name) end

---Compiles `text`, which then runs with the caller's globals and budget.
---@param text string
---@return function? compiled
---@return string? problem
function loadstring(text) end

---@param index integer|"#"
---@param ... any
---@return any ...
function select(index, ...) end

---@param value any
---@param base? integer
---@return number?
function tonumber(value, base) end

---@param value any
---@return string
function tostring(value) end

---@param value any
---@return "nil"|"boolean"|"number"|"string"|"table"|"function"|"thread"|"userdata"
function type(value) end

---@generic T
---@param list T[]
---@param first? integer
---@param last? integer
---@return T ...
function unpack(list, first, last) end
