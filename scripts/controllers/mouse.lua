-- The cursor's offset from the centre of the window is the wanted velocity.

local car = require("lib/car")

---@type Controller
local mouse = {
  about = "Goes where the cursor points, faster the further out it is",
  params = {
    speed = { default = 30, min = 0, max = 150, unit = "m/s", about = "At the window's top edge" },
  },
  keys = { { "mouse", "point to steer; further from the centre is faster" } },
}

function mouse.update(self, body)
  local vx, vy = self.speed * input.mouse_x, self.speed * input.mouse_y
  -- Left to the host, a box would as soon travel tail first.
  local moving = body.hull == "box" and not body.vehicle and car.speed(body) > body.length / 4
  return vx, vy, nil, moving and car.face(body, math.atan2(body.vy, body.vx)) or nil
end

return mouse
