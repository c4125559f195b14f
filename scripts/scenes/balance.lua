-- A pole on a cart, seen from the side. It is for `carom tune`, and for the task `balance`.

local hud = require("lib/hud")
local palette = require("lib/palette")

-- The rail's half length and the pole's length, in metres, and the lean that counts as fallen.
local RAIL, POLE, FALLEN = 2.4, 1, math.rad(12)

---@type Scene
local balance = {
  about = "Keep a pole upright on a cart",
  category = "demo",
  params = {
    lean = { default = 40, min = 0, max = 200, unit = "N/rad", about = "Push for the pole's lean" },
    swing = { default = 1, min = 0, max = 50, about = "And for its spin" },
    place = { default = 0, min = 0, max = 20, about = "And for the cart's place" },
    speed = { default = 0, min = 0, max = 20, about = "And for its speed" },
  },
}

function balance.setup(self)
  local tilt = 0.1 * (math.random() - 0.5)
  world.add_field("downward")
  local cart = { name = "cart", length = 0.5, width = 0.25, color = palette.cyan, look = "plain" }
  self.cart = world.spawn(cart)
  self.pole = world.spawn({
    name = "pole",
    x = -POLE / 2 * math.sin(tilt),
    y = POLE / 2 * math.cos(tilt),
    angle = tilt,
    length = 0.06,
    width = POLE,
    mass = 0.1,
    color = palette.yellow,
  })
  world.add_joint({ kind = "slider", a = self.cart, angle = 0 })
  world.add_joint({ kind = "hinge", a = self.pole, b = self.cart, x = 0, y = 0 })
  world.data.upright = 0
end

function balance.tick(self, dt)
  local cart, pole, data = self.cart, self.pole, world.data
  if math.abs(pole.angle) > FALLEN or math.abs(cart.x) > RAIL then
    return world.finish("fallen")
  end
  data.upright = world.time
  if not data.learning then
    local for_pole = self.lean * pole.angle + self.swing * pole.spin
    cart:impulse((self.place * cart.x + self.speed * cart.vx - for_pole) * dt, 0, 0)
  end
end

function balance.draw()
  draw.camera({ x1 = -RAIL - 0.5, y1 = -1, x2 = RAIL + 0.5, y2 = 2 })
  draw.ground()
  draw.line(-RAIL, 0, RAIL, 0, palette.dim, 3)
  hud.hint(string.format("Upright for %.1f s. F2 tunes the cart's controller.", world.data.upright))
  hud.ending()
end

return balance
