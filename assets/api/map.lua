---@meta
-- A map made in Tiled. Columns and rows count from 1 at its top left, and a tile is known by the
-- number that the map's file gives it.

---@class MapOptions
---@field x? number Its bottom left corner.
---@field y? number
---@field tile? number The width of a tile, in metres. The default is 1.
---@field solid? string The layer whose outline is walls.
---@field above? string This layer and those over it are drawn over the bodies.
---@field smooth? boolean Whether its pixels are blended when it is enlarged.

---@class Map
---@field name string
---@field width integer In tiles.
---@field height integer
---@field tile number The width of a tile, in metres.
---@field x1 number The rectangle that it covers.
---@field y1 number
---@field x2 number
---@field y2 number
---@field properties table<string, any>
---@field layers { name: string, kind: string, visible: boolean, properties: table<string, any> }[]
---@field objects MapObject[] Those of all its object layers.
---@field tiles table<integer, { class: string?, properties: table<string, any> }?> By number.
---@field wall Wall? The outline of its solid layer.
local Map = {}

---The tile in a cell, or nil if there is none or that is off the map.
---@param layer string
---@param column integer
---@param row integer
---@return integer?
function Map:get(layer, column, row) end

---Changes a cell. The walls follow.
---@param layer string
---@param column integer
---@param row integer
---@param tile integer? Nil for none.
function Map:set(layer, column, row, tile) end

---The cell that holds a point of the world. It may be off the map.
---@param x number
---@param y number
---@return integer column
---@return integer row
function Map:to_cell(x, y) end

---The centre of a cell.
---@param column number
---@param row number
---@return number x
---@return number y
function Map:to_world(column, row) end

---@class MapObject
---@field id integer
---@field name string
---@field class string
---@field layer string
---@field shape "rectangle"|"ellipse"|"capsule"|"point"|"polygon"|"polyline"|"tile"|"text"
---@field x number Its centre, or the origin of its points.
---@field y number
---@field width number
---@field height number
---@field angle number
---@field points number[]? `{ x1, y1, x2, y2, ... }`, in the world.
---@field tile integer?
---@field text string?
---@field visible boolean
---@field properties table<string, any>
