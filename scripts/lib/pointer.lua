-- A point of the world and a button, for games that are played with the mouse. The first gamepad's
-- stick moves the point too, and its A is the button.
--
--   self.pointer = pointer.new(5)   -- in init, with the stick's top speed in m/s
--   self.pointer:update()           -- in tick; then read its x, y, down and pressed

local gamepad = require("lib/gamepad")

local pointer = {}

---@class Pointer
---@field x number
---@field y number
---@field down boolean
---@field pressed boolean Whether the button went down in this tick.
---@field by_pad boolean Whether the stick has moved it since the mouse last did.
---@field speed number
---@field mouse number[] Where the cursor last was.
local Pointer = {}
Pointer.__index = Pointer

---@param speed number
---@return Pointer
function pointer.new(speed)
  local made = { x = input.world_x, y = input.world_y, speed = speed, mouse = {} }
  made.down, made.pressed, made.by_pad = false, false, false
  return setmetatable(made, Pointer)
end

function Pointer:update()
  local across, up = gamepad.direction(1)
  local moved = input.mouse_x ~= self.mouse[1] or input.mouse_y ~= self.mouse[2]
  self.mouse[1], self.mouse[2] = input.mouse_x, input.mouse_y
  self.by_pad = across ~= 0 or up ~= 0 or self.by_pad and not moved
  if self.by_pad then
    -- A small push moves it very slowly, for fine aim.
    local stride = self.speed * world.dt * (across * across + up * up)
    self.x, self.y = self.x + across * stride, self.y + up * stride
  else
    self.x, self.y = input.world_x, input.world_y
  end
  self.down = input.down("mouse1") or input.down("pad1_a")
  self.pressed = input.pressed("mouse1") or input.pressed("pad1_a")
end

---Marks the point while there is no cursor on it.
function Pointer:draw()
  if self.by_pad then
    local _, bottom, _, top = draw.view()
    draw.world()
    draw.ring(self.x, self.y, (top - bottom) / 100, "#ffffff", 2)
  end
end

return pointer
