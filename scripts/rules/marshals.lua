-- Keeps a race moving: retires cars that fail, are wrecked or get nowhere, tows them away, and
-- puts back any that leave the road. A car that has finished is taken off the road at once.

local effects = require("lib/effects")
local palette = require("lib/palette")

-- A car is stuck unless it gains this many of its own lengths in `patience` seconds.
local LEAST_PROGRESS = 10
-- Seconds off the road before a car is put back.
local PUT_BACK_AFTER = 1
-- Seconds for which a finished car is seen to coast on.
local FADE = 1.2
-- The ticks between two checks of the cars. Only finishers are cleared every tick.
local LOOK_EVERY = 6

---@type Rule
local marshals = {
  about = "Retires failed, wrecked and stuck cars",
  params = {
    patience = { default = 20, min = 1, max = 600, unit = "s", about = "Before a car is stuck" },
    tow_after = { default = 15, min = 0, max = 600, unit = "s", about = "How long a wreck stays" },
    forgiving = { default = false, about = "Wait for the player, and for mended scripts" },
  },
}

---@param self Self
---@param racer Racer
---@param reason string
local function retire(self, racer, reason)
  racer.retired, self.out_since[racer.entry] = reason, world.time
  local body = racer.body
  if body and body.valid then
    local skid = { "rolling", deceleration = 6 }
    body:set({ controller = false, fields = { skid }, spin = 0, color = "#555c68" })
  end
end

---@param racer Racer
---@param body Body
local function put_back(racer, body)
  local x, y, heading = world.track.sample(racer.distance)
  body:set({ x = x, y = y, z = 0, vx = 0, vy = 0, vz = 0, angle = heading, spin = 0 })
  racer.lost = nil
end

---@param self Self
---@param racer Racer
---@param body Body
local function is_stuck(self, racer, body)
  local mark = self.marks[racer.entry]
  local enough = math.min(LEAST_PROGRESS * body.length, body.top_speed * self.patience / 20)
  if not mark or racer.held or racer.progress > mark.progress + enough then
    self.marks[racer.entry] = { progress = racer.progress, time = world.time }
    return false
  end
  return world.time - mark.time > self.patience
end

---@param self Self
---@param racer Racer
---@param body Body
local function watch(self, racer, body)
  if body.fault and not self.forgiving then
    retire(self, racer, body.fault)
  elseif racer.crashed then
    retire(self, racer, racer.crashed)
  elseif (racer.damage or 0) >= 1 then
    effects.blast(body.x, body.y, 2 * body.length)
    retire(self, racer, "wrecked")
  elseif self.forgiving and (body.fault or body.name == "player" or racer.seat) then
    self.marks[racer.entry] = nil
  elseif is_stuck(self, racer, body) then
    retire(self, racer, string.format("stuck: it got nowhere for %g s", self.patience))
  end
end

---Removes finished cars while others still race, since drivers would steer round even a car that
---they could pass through. A player's car stays, and passes through those that are racing.
---@param self Self
local function clear_finishers(self)
  local cars, running = world.data.cars or {}, nil
  if not (cars[1] and cars[1].finished) then
    return
  end
  for _, racer in ipairs(cars) do
    if racer.body and not (racer.finished or racer.retired) then
      running = running or {}
      table.insert(running, racer.body.valid and racer.body or nil)
    end
  end
  for _, racer in ipairs(cars) do
    local body = running and racer.finished and racer.body
    if body and body.valid and (racer.seat or racer.name == "player") then
      body:set({ ignores = running })
    elseif body and body.valid then
      local ghost = { time = world.time, color = racer.color }
      for _, key in ipairs({ "x", "y", "vx", "vy", "angle", "length", "width" }) do
        ghost[key] = body[key]
      end
      table.insert(self.ghosts, ghost)
      racer.body = nil
      body:remove()
    end
  end
end

function marshals.init(self)
  self.marks, self.out_since, self.ghosts = {}, {}, {}
end

function marshals.draw(self)
  for _, ghost in ipairs(self.ghosts) do
    local age = world.time - ghost.time
    if age < FADE then
      local x, y = ghost.x + ghost.vx * age, ghost.y + ghost.vy * age
      local cos, sin, points = math.cos(ghost.angle), math.sin(ghost.angle), {}
      for corner = 0, 3 do
        local ahead = (corner < 2 and 0.5 or -0.5) * ghost.length
        local left = (corner % 3 == 0 and 0.5 or -0.5) * ghost.width
        table.insert(points, x + ahead * cos - left * sin)
        table.insert(points, y + ahead * sin + left * cos)
      end
      draw.polygon(points, palette.fade(ghost.color, 0.7 * (1 - age / FADE)))
    end
  end
end

function marshals.tick(self)
  if world.paused then
    return
  end
  clear_finishers(self)
  if world.tick % LOOK_EVERY ~= 0 then
    return
  end
  for _, racer in ipairs(world.data.cars or {}) do
    local body = racer.body
    if body and not body.valid then
      racer.body, racer.retired = nil, racer.retired or not racer.finished and "destroyed" or nil
    elseif body and racer.retired then
      if world.time > (self.out_since[racer.entry] or 0) + self.tow_after then
        racer.body = nil
        body:remove()
      end
    elseif body then
      if racer.lost and body.grounded and world.time > racer.lost + PUT_BACK_AFTER then
        put_back(racer, body)
      end
      if not racer.finished then
        watch(self, racer, body)
      end
    end
  end
end

return marshals
