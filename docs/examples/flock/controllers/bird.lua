-- Each bird keeps clear of, keeps pace with, and keeps near its few nearest neighbours. The
-- flock is what comes of that.

local flight = require("lib/flight")

local NEIGHBOURS = 6
local THINK_EVERY = 6 -- ticks; the birds take turns, so a tick costs a sixth as much
local ROOST_X, ROOST_Y = 85, 45 -- beyond this oval, they turn for home

---@type Controller
local bird = {
  about = "Flocks",
  params = {
    speed = { default = 12, min = 1, max = 40, unit = "m/s" },
    sight = { default = 3.6, min = 0.5, max = 8, unit = "m" },
    separation = { default = 7, min = 0, max = 20 },
    alignment = { default = 1.5, min = 0, max = 5 },
    cohesion = { default = 1.2, min = 0, max = 10 },
    fear = { default = 15, min = 0, max = 50, unit = "m", about = "How near the hawk may come" },
  },
}

---@param self Self
---@param body Body
local function follow_neighbours(self, body)
  local x, y, vx, vy = body.x, body.y, 0, 0
  local near = world.near(x, y, self.sight)
  local count = math.min(#near - 1, NEIGHBOURS)
  -- The nearest of all is the bird itself.
  for i = 2, count + 1 do
    local other = near[i]
    local dx, dy = other.x - x, other.y - y
    local pull = self.cohesion - self.separation / (dx * dx + dy * dy + 0.01)
    vx = vx + (pull * dx + self.alignment * other.vx) / count
    vy = vy + (pull * dy + self.alignment * other.vy) / count
  end
  return vx, vy
end

---@param self Self
---@param body Body
local function flee(self, body)
  local hawk = world.find("hawk")
  if not hawk then
    return 0, 0
  end
  local dx, dy = body.x - hawk.x, body.y - hawk.y
  local urge = 6 * math.max(0, self.fear / math.sqrt(dx * dx + dy * dy + 0.01) - 1)
  return urge * dx, urge * dy
end

---@param self Self
---@param body Body
local function think(self, body)
  local x, y = body.x, body.y
  local social_x, social_y = follow_neighbours(self, body)
  local flee_x, flee_y = flee(self, body)
  local homesick = 0.15 * math.max(0.05, (x / ROOST_X) ^ 2 + (y / ROOST_Y) ^ 2 - 0.8)
  local vx = body.vx + social_x + flee_x - homesick * x
  local vy = body.vy + social_y + flee_y - homesick * y
  local scale = self.speed / math.sqrt(vx * vx + vy * vy + 1e-12)
  self.vx, self.vy = scale * vx, scale * vy
  self.spin = flight.face(body, vx, vy) / 2
end

function bird.update(self, body)
  if (world.tick + body.id) % THINK_EVERY == 0 then
    think(self, body)
  end
  return self.vx, self.vy, nil, self.spin
end

return bird
