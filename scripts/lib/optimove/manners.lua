-- Blue flags. A car seen going faster than this driver ever would at that place, or gathering
-- speed harder, is quicker, and is let by when it comes up behind. Equal cars simply race.

local cars = require("lib/car")
local follow = require("lib/optimove/follow")
local planner = require("lib/optimove/planner")

-- In car lengths: how far back a driver notices others, and how near one must be to be let by.
local MIRRORS, CLOSE = 12, 6
-- A car counts as quicker when its speed or acceleration is over this many times the driver's best.
local PLAINLY = 1.01
-- How long it then counts as quicker, in `car.beat`s.
local MEMORY = 30

local manners = {}

---@alias Sighting { speed: number, quicker_until: number }

---@param self Self
---@param car Limits
---@param other Body
---@param distance number Its place on the lap.
---@param before Sighting?
---@return Sighting
local function sight(self, car, other, distance, before)
  local line, pace = self.plan.lanes[planner.RACING_LINE], car.usual_pace
  local node = follow.locate(line, planner.node_at(self.plan, distance), other.x, other.y)
  local limit = math.max(line.limit[node], line.limit[node % #line.limit + 1])
  local speed = cars.speed(other)
  local faster = speed
    > PLAINLY * math.min(math.sqrt(limit * car.grip * pace), car.top_speed * pace)
  local keener = before and (speed - before.speed) / self.since_look > PLAINLY * pace * car.grip
  local known = before and before.quicker_until or 0
  return {
    speed = speed,
    quicker_until = (faster or keener) and world.time + MEMORY * car.beat or known,
  }
end

---@param self Self Its `mirror` holds what it has seen of the cars behind.
---@param car Limits
---@return boolean yield
---@return boolean lift Whether that car has pulled out, so that slowing will not hold it up.
function manners.should_yield(self, car)
  local body, track, mirror, yield = self.body, world.track, {}, false
  local lift, _, own_offset = false, track.locate(body, self.distance)
  for _, other in ipairs(world.near(body.x, body.y, MIRRORS * car.length)) do
    if other ~= body and other.controller then
      local distance, offset = track.locate(other)
      local behind = track.gap(distance, self.distance) / car.length
      if behind > -1 and behind < MIRRORS then
        local seen = sight(self, car, other, distance, self.mirror[other.id])
        local coming = behind < CLOSE and seen.speed > cars.speed(body) / 2
        mirror[other.id] = seen
        if coming and world.time < seen.quicker_until then
          yield, lift = true, lift or math.abs(offset - own_offset) > car.width
        end
      end
    end
  end
  self.mirror = mirror
  return yield, lift
end

return manners
