-- A number that glides to a target. It is worked out from `world.time`, so it needs no update, can
-- be read in `draw`, and plays backward on a rewind.
--
--   self.zoom = tween.new(40)          -- in init
--   self.zoom:to(10, 0.5, "smooth")    -- in any hook that may write to self
--   draw.camera({ span = self.zoom:value() })

---@alias Easing "linear"|"in"|"out"|"smooth"|"back"|"spring"

---@type table<string, fun(t: number): number>
local EASINGS = {
  linear = function(t)
    return t
  end,
  ["in"] = function(t)
    return t ^ 3
  end,
  out = function(t)
    return 1 - (1 - t) ^ 3
  end,
  smooth = function(t)
    return t * t * (3 - 2 * t)
  end,
  -- Goes a tenth too far, and comes back.
  back = function(t)
    return 1 + 2.7 * (t - 1) ^ 3 + 1.7 * (t - 1) ^ 2
  end,
  -- Swings about the target.
  spring = function(t)
    return 1 - (1 - t) ^ 3 * math.cos(5 * math.pi * t)
  end,
}

local tween = {}

---@class Tween
---@field from number
---@field target number
---@field start number
---@field seconds number
---@field easing Easing
local Tween = {}
Tween.__index = Tween

---How far along a glide is, from 0 to 1, when the share `t` of its time has gone.
---@param easing Easing
---@param t number
---@return number
function tween.ease(easing, t)
  if not EASINGS[easing] then
    local known = "linear, in, out, smooth, back and spring"
    error(string.format("there is no easing '%s'; there are %s", tostring(easing), known), 2)
  end
  return t <= 0 and 0 or t >= 1 and 1 or EASINGS[easing](t)
end

---A number that stands at `value`.
---@param value number
---@return Tween
function tween.new(value)
  local still = { from = value, target = value, start = 0, seconds = 0, easing = "linear" }
  return setmetatable(still, Tween)
end

---Sets off for `target` from wherever it is now, and returns itself.
---@param target number
---@param seconds number
---@param easing? Easing The default is "out".
---@return Tween
function Tween:to(target, seconds, easing)
  -- A wrong name should fail here, and not later in `draw`.
  tween.ease(easing or "out", 0)
  self.from, self.target, self.start = self:value(), target, world.time
  self.seconds, self.easing = seconds, easing or "out"
  return self
end

---@return boolean
function Tween:done()
  return world.time >= self.start + self.seconds
end

---@return number
function Tween:value()
  if self:done() then
    return self.target
  end
  local share = tween.ease(self.easing, (world.time - self.start) / self.seconds)
  return math.lerp(self.from, self.target, share)
end

return tween
