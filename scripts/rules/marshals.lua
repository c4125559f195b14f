-- Keeps a race moving: retires cars that fail, are wrecked or get nowhere, tows them away, and
-- puts back any that leave the road.

local effects = require("lib/effects")

-- Within its patience a car must gain this many of its own lengths.
local HEADWAY = 10
-- Seconds off the road before a car is put back.
local PUT_BACK_AFTER = 1
-- In ticks. Nothing here is urgent.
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
  local enough = math.min(HEADWAY * body.length, body.top_speed * self.patience / 20)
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
  elseif (racer.damage or 0) >= 1 then
    effects.blast(body.x, body.y, 2 * body.length)
    retire(self, racer, "wrecked")
  elseif self.forgiving and (body.fault or body.name == "player" or racer.seat) then
    self.marks[racer.entry] = nil
  elseif is_stuck(self, racer, body) then
    retire(self, racer, string.format("stuck: it got nowhere for %g s", self.patience))
  end
end

function marshals.init(self)
  self.marks, self.out_since = {}, {}
end

function marshals.tick(self)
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
