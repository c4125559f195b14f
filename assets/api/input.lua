---@meta
-- Keys are named as in an inputs file: "a", "+", "left", "enter", "mouse1". "@w" is the key where
-- a US keyboard has w, on any layout. "lshift", "rshift", "lctrl" and "rctrl" are one side's.
-- A gamepad's buttons are keys too, from "pad1_a" to "pad4_start".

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

---A gamepad's stick, from -1 to 1 with y up, or its trigger, from 0 to 1.
---@param name string Such as "pad1_leftx", "pad2_righty" or "pad1_righttrigger".
---@return number
function input.axis(name) end
