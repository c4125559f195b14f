-- A rule hears every key press. Add this one to any scene to play with it.

local balls = require("lib/balls")
local info = require("lib/info")
local spots = require("lib/spots")

local ORIGIN = { x = 0, y = 0, vx = 0, vy = 0, angle = 0, radius = 0 }

---@type Rule
local sandbox_keys = {
  about = "Keys that add balls and pads, and show the forces",
  params = {
    size = { default = 1, min = 0.01, max = 5, unit = "m", about = "A new ball's typical radius" },
    mass = { default = 40, min = 0.001, max = 1000, unit = "kg", about = "Its typical mass" },
    near = { default = "player", about = "The body near which new things appear" },
  },
  keys = {
    { "+", "add a ball" },
    { "-", "remove a ball" },
    { "i", "show masses, sizes and forces" },
    { "p", "drop a jump pad" },
    { "shift+p", "delete the pads" },
  },
}

---@param self Self
local function vessel(self)
  return world.find(self.near) or world.bodies()[1] or ORIGIN
end

---@type table<string, fun(self: Self)>
local actions = {}

actions["+"] = function(self)
  local ball = balls.random(self.size, self.mass)
  ball.x, ball.y = spots.free(vessel(self), ball.radius)
  if ball.x then
    world.spawn(ball)
  else
    print("There is no room for another ball.")
  end
end

actions["-"] = function()
  local ball = balls.newest()
  if ball then
    ball:remove()
  end
end

actions["i"] = function(self)
  self.info, self.hits = not self.info, {}
end

actions["p"] = function(self)
  local radius = 2.5 * self.size
  local x, y = spots.ahead(vessel(self), radius)
  world.add_pad({ script = "jump", x = x, y = y, radius = radius })
end

actions["shift+p"] = function()
  for _, pad in ipairs(world.pads()) do
    pad:remove()
  end
end

function sandbox_keys.init(self)
  self.info, self.hits = false, {}
end

function sandbox_keys.key(self, name)
  if actions[name] then
    actions[name](self)
  end
end

function sandbox_keys.tick(self)
  if self.info then
    self.hits = info.recent_hits(self.hits)
  end
end

function sandbox_keys.draw(self)
  if self.info then
    info.draw(self.hits)
  end
end

return sandbox_keys
