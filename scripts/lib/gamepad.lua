-- Gamepads by their numbers, from 1 to 4, for games that do not care which part of one is used.

local NAMES = { "pad1", "pad2", "pad3", "pad4" }

local gamepad = {}

---Where the left stick or the direction pad points, with y up. Neither part is more than 1.
---@param pad integer
---@return number x, number y
function gamepad.direction(pad)
  local name = "pad" .. pad
  local function along(axis, less, more)
    local held = (input.down(name .. more) and 1 or 0) - (input.down(name .. less) and 1 or 0)
    return math.clamp(input.axis(name .. axis) + held, -1, 1)
  end
  return along("_leftx", "_left", "_right"), along("_lefty", "_down", "_up")
end

---Whether a button, such as `"start"`, went down on any pad in this tick.
---@param button string
---@return boolean
function gamepad.pressed(button)
  for _, name in ipairs(NAMES) do
    if input.pressed(name .. "_" .. button) then
      return true
    end
  end
  return false
end

---A step for menus: -1 or 1 on one axis when any pad is newly pushed that way, and else 0, 0.
---@param last { x: number?, y: number? } Keeps how they were pushed. Start it empty.
---@return number x, number y
function gamepad.step(last)
  local x, y = 0, 0
  for pad = 1, #NAMES do
    local across, up = gamepad.direction(pad)
    x, y = x + across, y + up
  end
  -- Only the stronger direction counts, since nobody pushes a stick quite straight.
  if math.abs(x) > math.abs(y) then
    x, y = math.sign(math.round(x)), 0
  else
    x, y = 0, math.sign(math.round(y))
  end
  local step_x, step_y = x ~= (last.x or 0) and x or 0, y ~= (last.y or 0) and y or 0
  last.x, last.y = x, y
  return step_x, step_y
end

return gamepad
