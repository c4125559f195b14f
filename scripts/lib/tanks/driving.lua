-- How a tank moves, and the keys of those that people drive.

local gamepad = require("lib/gamepad")

local KEYS = {
  { up = "@w", left = "@a", down = "@s", right = "@d", fire = "space" },
  { up = "up", left = "left", down = "down", right = "right", fire = "enter" },
}
-- A tank's top spin, in rad/s.
local TURN_RATE = 9

local driving = {}

---What a controller returns, to turn toward a direction and go that way. Treads cannot go sideways.
---@param body Body
---@param x number
---@param y number A direction shorter than 1 is slower.
---@param speed number
function driving.toward(body, x, y, speed)
  if x == 0 and y == 0 then
    return 0, 0, nil, 0
  end
  local turn = (math.atan2(y, x) - body.angle + math.pi) % (2 * math.pi) - math.pi
  local pace = speed * math.min(1, math.sqrt(x * x + y * y)) * math.max(0, math.cos(turn)) ^ 3
  local spin = math.clamp(turn / (3 * world.dt), -TURN_RATE, TURN_RATE)
  return pace * math.cos(body.angle), pace * math.sin(body.angle), nil, spin
end

---A player who is alone may use either set of keys.
---@param seat integer
---@param action string
local function holds(seat, action)
  local alone = #world.data.players == 1
  return (input.down(KEYS[seat][action]) or alone and input.down(KEYS[2][action])) and 1 or 0
end

---The direction that a player asks for.
---@param seat integer
---@return number x, number y
function driving.wanted(seat)
  local x, y = gamepad.direction(seat)
  return x + holds(seat, "right") - holds(seat, "left"), y + holds(seat, "up") - holds(seat, "down")
end

---@param seat integer
---@return boolean
function driving.fires(seat)
  local pad = "pad" .. seat
  return holds(seat, "fire") == 1
    or input.down(pad .. "_a")
    or input.axis(pad .. "_righttrigger") > 0
end

return driving
