-- Gives time penalties, so that neither using a wall nor ramming pays.
--
-- A push that changes a car's velocity by `dv` is worth about half of `dv / grip` seconds to it:
-- the time that its own tyres would have needed. Penalties are multiples of that. Every push is
-- counted, so leaning costs as much as hitting.

local blame = require("lib/blame")
local cars = require("lib/car")

-- A fouled car is excused for this many times `dv / grip`, and at most so many `beat`s.
local EXCUSE, LONGEST_EXCUSE = 20, 5
-- A foul is hard if `dv / grip` is over this many `beat`s.
local HARD = 0.4
-- Bodies this many car widths apart may have touched during the tick.
local TOUCHING = 0.05
-- Pushes of one kind that are less than this many seconds apart are one incident.
local ONE_INCIDENT = 1

---@type Rule
local stewards = {
  about = "Gives time penalties for using walls and for ramming",
  params = {
    wall = { default = 1.5, min = 0, max = 20, about = "Times a wall's push, over the grip" },
    contact = { default = 3, min = 0, max = 20, about = "The same, for pushing a car" },
    hard_hit = { default = 5, min = 0, max = 60, unit = "s", about = "More, for a hard foul" },
    wrecking = { default = 60, min = 0, max = 600, unit = "s", about = "For putting a car out" },
    crash = { default = false, about = "A contact that is a car's own fault ends its race" },
  },
}

---A foul whose consequences are still being watched.
---@class Foul
---@field offender Racer
---@field ends number
---@field lead number How far the offender was ahead when it began.
---@field hard? boolean

---A car's time scale: 0.6 s for a full-size one.
---@param body Body
local function beat(body)
  return math.sqrt(body.length / math.clamp(body.grip, 0.1, 200))
end

---@param party Party
---@return number seconds Its push, over its grip.
local function worth(party)
  return math.sqrt(party.push_x ^ 2 + party.push_y ^ 2) / math.clamp(party.body.grip, 0.1, 200)
end

---A penalty, for the results.
---@class Incident
---@field time number Since the start signal.
---@field distance number Along the lap.
---@field x number
---@field y number
---@field cause string "wall", "contact", "hard hit", "wrecking" or "ground gained".
---@field other string? The name of the other car.
---@field penalty number In seconds.

---@param self Self
---@param racer Racer
---@param seconds number
---@param cause string
---@param other Racer?
local function penalise(self, racer, seconds, cause, other)
  local body, time, name = racer.body, world.time - (world.data.start or 0), other and other.name
  if self.crash and cause ~= "ground gained" and not (racer.finished or racer.crashed) then
    racer.crashed = "crashed: " .. (name and "it hit " .. name or "it hit a wall")
  end
  racer.incidents = racer.incidents or {}
  local last = racer.incidents[#racer.incidents]
  local goes_on = last and last.cause == cause and last.other == name
  if goes_on and world.time - racer.penalised_at < ONE_INCIDENT then
    last.penalty = last.penalty + seconds
  else
    local x, y = world.track.point(racer.distance, racer.offset)
    if body and body.valid then
      x, y = body.x, body.y
    end
    local incident = { time = time, distance = racer.distance, x = x, y = y, cause = cause }
    incident.other, incident.penalty = name, seconds
    table.insert(racer.incidents, incident)
  end
  racer.penalty, racer.penalised_at = (racer.penalty or 0) + seconds, world.time
  racer.finished = racer.finished and racer.finished + seconds
end

---Who is to blame for what a car hits: whoever has just fouled it, or else its own driver.
---@param self Self
---@param racer Racer
---@return Racer
local function answerable(self, racer)
  local foul = self.fouls[racer.entry]
  return foul and foul.offender or racer
end

---@param body Body
---@return Party?
local function party_of(body)
  local push = body:contributions().collision
  return body.data.progress and { racer = body.data, body = body, push_x = push.x, push_y = push.y }
end

---The body that a car's push came from, unless it came from a wall.
---@param party Party
---@return Body?
local function pusher(party)
  local body, push = party.body, math.sqrt(party.push_x ^ 2 + party.push_y ^ 2)
  local within = TOUCHING * body.width + 2 * push * world.dt
  for _, other in ipairs(world.near(body.x, body.y, 2 * body.radius + within)) do
    if other ~= body then
      local gap, nx, ny = blame.gap(body, other)
      if gap < within and party.push_x * nx + party.push_y * ny < -push / 2 then
        return other
      end
    end
  end
  return nil
end

---Begins a foul, or makes it last so many `seconds` more.
---@param self Self
---@param offender Racer
---@param victim Racer
---@param seconds number
---@return Foul
local function watch_foul(self, offender, victim, seconds)
  local foul = self.fouls[victim.entry]
  if not foul or foul.offender ~= offender then
    foul = { offender = offender, ends = 0, lead = offender.progress - victim.progress }
    self.fouls[victim.entry] = foul
  end
  foul.ends = math.max(foul.ends, world.time) + seconds
  foul.ends = math.min(foul.ends, world.time + LONGEST_EXCUSE * beat(victim.body))
  return foul
end

---@param self Self
---@param offender Racer
---@param victim Party
---@param seconds number The push, over the grip.
local function note_push(self, offender, victim, seconds)
  local foul = watch_foul(self, offender, victim.racer, EXCUSE * seconds)
  if seconds > HARD * beat(victim.body) and not foul.hard then
    foul.hard = true
    penalise(self, offender, self.hard_hit, "hard hit", victim.racer)
  end
end

---A car that slows by its own fault fouls those close behind it, even if they do not touch.
---@param self Self
---@param offender Racer
local function note_baulking(self, offender)
  local unit = beat(offender.body)
  blame.note_baulking(offender, unit)
  for _, victim in ipairs(blame.followers(offender, unit)) do
    if answerable(self, offender) ~= victim then
      watch_foul(self, offender, victim, math.huge)
    end
  end
end

---@param self Self
---@param party Party
---@param other Party
local function judge_contact(self, party, other)
  local share, offender = blame.share(party, other), answerable(self, party.racer)
  -- A car that bounces back into the one that fouled it has done nothing new.
  if share > 0 and offender ~= other.racer then
    penalise(self, offender, share * self.contact * worth(party), "contact", other.racer)
    if share > 0.5 then
      note_push(self, offender, other, share * worth(party))
    end
  end
end

---When a foul's time is up, the offender pays for the ground that it has gained on its victim.
---@param self Self
---@param victim Racer
local function settle(self, victim)
  local foul = self.fouls[victim.entry]
  if not foul or (world.time < foul.ends and not victim.retired and not victim.finished) then
    return
  end
  self.fouls[victim.entry] = nil
  local offender, body = foul.offender, foul.offender.body
  local gained = offender.progress - victim.progress - foul.lead
  if victim.retired == "wrecked" then
    penalise(self, offender, self.wrecking, "wrecking", victim)
  elseif gained > 0 and body and body.valid then
    local seconds = gained / math.max(cars.speed(body), body.length / beat(body))
    penalise(self, offender, seconds, "ground gained", victim)
  end
end

function stewards.init(self)
  self.fouls = {}
end

function stewards.tick(self, dt)
  -- Being held on the grid is a push too.
  if world.paused or world.time < (world.data.start or 0) + dt / 2 then
    return
  end
  local pushed
  for _, racer in ipairs(world.data.cars or {}) do
    local body = racer.body
    settle(self, racer)
    if racer.offset and body and body.valid and not (racer.finished or racer.retired) then
      local share = math.min(1, dt / (2 * beat(body)))
      racer.earlier_offset = math.lerp(racer.earlier_offset or racer.offset, racer.offset, share)
      local push = body:contributions().collision
      if world.data.cars[2] and blame.watch_braking(racer, body, push, beat(body)) then
        note_baulking(self, racer)
      end
      if push.x ~= 0 or push.y ~= 0 then
        pushed = pushed or {}
        table.insert(pushed, party_of(body))
      end
    end
  end
  if not pushed then
    return
  end

  -- Contacts between cars come first, since they may excuse what the walls then did.
  local on_walls = {}
  for _, party in ipairs(pushed) do
    local body = pusher(party)
    local other = body and party_of(body)
    if not body or (other and other.racer.retired) then
      table.insert(on_walls, party)
    elseif other and other.racer.earlier_offset and not other.racer.finished then
      judge_contact(self, party, other)
    end
  end
  for _, party in ipairs(on_walls) do
    local offender = answerable(self, party.racer)
    if offender == party.racer then
      note_baulking(self, offender)
    end
    local victim = offender ~= party.racer and party.racer or nil
    penalise(self, offender, self.wall * worth(party), "wall", victim)
  end
end

return stewards
