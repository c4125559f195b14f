-- A football player. It obeys the keys in `body.data.keys`, or with none, lib/football/tactics.

local gamepad = require("lib/gamepad")
local tactics = require("lib/football/tactics")

---@type Controller
local footballer = {
  about = "Plays football, by keys or by itself",
  params = {
    speed = { default = 9, min = 0, max = 30, unit = "m/s" },
    computer = { default = 0.8, min = 0, max = 1.5, about = "Its speed, over a person's" },
  },
}

---@param less string
---@param more string
local function axis(less, more)
  return (input.down(more) and 1 or 0) - (input.down(less) and 1 or 0)
end

function footballer.update(self, body)
  local keys, ball = body.data.keys, world.find("ball")
  if not (ball and world.data.playing) then
    return 0, 0
  end
  local dx, dy, speed
  if keys then
    dx, dy, speed = axis(keys.left, keys.right), axis(keys.down, keys.up), self.speed
    local across, up = gamepad.direction(keys.pad or 1)
    dx, dy = dx + across, dy + up
  else
    local x, y = tactics.place(body, ball)
    dx, dy, speed = x - body.x, y - body.y, self.speed * self.computer
  end
  -- Within a metre of its place it slows down, so as not to run past.
  local scale = speed / math.max(1, math.sqrt(dx * dx + dy * dy))
  return dx * scale, dy * scale
end

return footballer
