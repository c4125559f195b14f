-- A person's control of the cue: where it points, and where its tip meets the white.

local layout = require("lib/snooker/table")
local pointer = require("lib/pointer")

-- The furthest from the white's centre that the tip holds, as a share of its radius.
local WIDEST = 0.55
-- Fine aim: in radians a second by the arrows, and as a share of the mouse's own turn.
local NUDGE, FINE = 0.012, 0.05
-- How fast the keys move the tip across the white, in radii a second.
local TIP_SPEED = 1.1

local cue = {
  ---The large white beside the table, on which the tip is placed.
  DIAL = { x = layout.HALF_LENGTH - 0.02, y = layout.HALF_WIDTH + 0.3, radius = 0.125 },
}

---@class Cue
---@field pointer Pointer
---@field angle number
---@field top number
---@field side number
---@field pointed? number The direction of the pointer when it was last looked at.
local Cue = {}
Cue.__index = Cue

---@return Cue
function cue.new()
  return setmetatable({ pointer = pointer.new(1.2), angle = 0, top = 0, side = 0 }, Cue)
end

---@param less string
---@param more string
local function held(less, more)
  return (input.down(more) and 1 or 0) - (input.down(less) and 1 or 0)
end

---@param top number
---@param side number
function Cue:set_tip(top, side)
  local scale = WIDEST / math.max(math.sqrt(top * top + side * side), WIDEST)
  self.top, self.side = scale * top, scale * side
end

---Where the pointer is on the dial, in its radii: up, and to the right.
function Cue:on_dial()
  local dial = cue.DIAL
  return (self.pointer.y - dial.y) / dial.radius, (self.pointer.x - dial.x) / dial.radius
end

---Follows the pointer, the arrows and the keys for spin.
---@param white Body
---@param dt number
function Cue:aim(white, dt)
  local pointed = math.atan2(self.pointer.y - white.y, self.pointer.x - white.x)
  if input.down("shift") and self.pointed then
    self.angle = self.angle + FINE * ((pointed - self.pointed + math.pi) % (2 * math.pi) - math.pi)
  elseif pointed ~= self.pointed then
    self.angle = pointed
  end
  local turn = held("right", "left") + held("pad1_rightshoulder", "pad1_leftshoulder")
  self.pointed, self.angle = pointed, self.angle + NUDGE * turn * dt
  local up = held("@s", "@w") + input.axis("pad1_righty")
  local right = held("@a", "@d") + input.axis("pad1_rightx")
  self:set_tip(self.top + TIP_SPEED * up * dt, self.side + TIP_SPEED * right * dt)
end

return cue
