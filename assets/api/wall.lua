---@meta

---A wall gives its two ends, or else `points`.
---@class WallSpec
---@field x1? number
---@field y1? number
---@field x2? number
---@field y2? number
---@field points? number[] The corners of one wall of many segments, `{ x1, y1, x2, y2, ... }`.
---@field closed? boolean Whether its last corner is joined to its first.
---@field curved? boolean With `points`: a smooth curve through them.
---@field height? number A body higher than this clears it. Endless by default.
---@field surface_speed? number How fast friction carries things toward its last point, in m/s.
---@field name? string
---@field group? string|false
---@field ignores? Ignores What passes through it.
---@field color? Color
---@field responses? Reference[]
---@field data? table

---@class Wall
---@field id integer
---@field name string?
---@field valid boolean False once the wall has been removed.
---@field data table<any, any>
---@field color string? Nil unless it was given one.
---@field x1 number Where it starts.
---@field y1 number
---@field x2 number Where it ends.
---@field y2 number
---@field points number[]
---@field closed boolean
---@field height number
---@field surface_speed number
---@field group string?
local Wall = {}

---Changes anything that `world.add_wall` can give.
---@param changes WallSpec
function Wall:set(changes) end

---Removes the wall.
function Wall:remove() end

---One straight piece of a wall.
---@class Segment
---@field x1 number
---@field y1 number
---@field x2 number
---@field y2 number
---@field height number
---@field wall Wall? Nil for the track's.
