---@meta
-- Keys are named as in an inputs file: "a", "+", "left", "enter", "mouse1". "@w" is the key where
-- a US keyboard has w, on any layout. "lshift", "rshift", "lctrl" and "rctrl" are one side's.

---@class Input
---@field mouse_x number The cursor from the window's centre, in half window heights.
---@field mouse_y number Positive above the centre.
---@field world_x number The point of the world under the cursor.
---@field world_y number
input = {}

---Whether a key or button is held.
---@param name string
---@return boolean
function input.down(name) end

---Whether it went down in this tick.
---@param name string
---@return boolean
function input.pressed(name) end

---Whether it came up in this tick.
---@param name string
---@return boolean
function input.released(name) end
