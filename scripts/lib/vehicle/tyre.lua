-- The tyre curve. Forces are shares of the most that the tyre can give, and a slip of 1 is the
-- angle at which a tyre that never saturated would give that much.

-- The force equals the slip up to here. Then it bends over, and is level from `PEAK` on.
local LINEAR = 0.6
local PEAK = 2 - LINEAR
local BEND = 4 * (1 - LINEAR)

local tyre = {}

---The sideways force at a slip.
---@param slip number
---@return number
function tyre.force(slip)
  local size = math.abs(slip)
  if size <= LINEAR then
    return slip
  end
  return math.sign(slip) * (1 - math.max(0, PEAK - size) ^ 2 / BEND)
end

---The least slip that gives a force, or that comes nearest to it.
---@param force number
---@return number
function tyre.slip(force)
  local size = math.abs(force)
  if size <= LINEAR then
    return force
  end
  return math.sign(force) * (PEAK - math.sqrt(BEND * math.max(0, 1 - size)))
end

---Cuts a force down to the friction circle: driving, braking and cornering share one grip.
---@param along number
---@param across number
---@return number along
---@return number across
function tyre.combine(along, across)
  local size = math.max(1, math.sqrt(along * along + across * across))
  return along / size, across / size
end

return tyre
