-- Keep the pole upright, by pushing the cart left (0) or right (1).

local PUSH = 10 -- newtons

---@type Task
local balance = {
  about = "Keep a pole upright on a cart",
  scene = "balance",
  data = { learning = true },
  actions = 2,
  seconds = 10,
}

function balance.init(self)
  self.cart, self.pole = world.find("cart"), world.find("pole")
end

function balance.act(self, action)
  self.cart:impulse((2 * action - 1) * PUSH * world.dt, 0, 0)
end

function balance.observe(self)
  return { self.cart.x, self.cart.vx, self.pole.angle, self.pole.spin }
end

function balance.reward()
  return 1
end

return balance
