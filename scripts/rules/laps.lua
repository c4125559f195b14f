-- Times the cars in `world.data.cars`, and keeps that list in race order.
--
-- A car's `progress` is the distance it has driven along the track, less what it has driven back.
-- Lap n ends when that first reaches n times the track's length, so neither reversing over the
-- line nor a short cut gains anything.

---One car's part in a race. This table is also its body's `data`, so its driver can read it.
---@class Racer
---@field body? Body Nil once it has been towed away.
---@field id integer Its body's.
---@field name string
---@field color Color
---@field entry integer Its place in the list of entries.
---@field controller string
---@field seat? integer 1 or 2, if a person is driving it.
---@field grid integer Where it started.
---@field distance number Along the lap.
---@field offset? number To the left of the centre line.
---@field earlier_offset? number The same, about a second ago.
---@field progress number Past the start line, over all laps; negative on the grid.
---@field laps number[] The time of each whole lap.
---@field lap_start number When this lap began.
---@field position integer
---@field held? boolean True until the start.
---@field lost? number When it left the road, if it has not come back.
---@field finished? number Its time for the race, with its penalty.
---@field penalty? number The seconds that the stewards have added.
---@field penalised_at? number When they last did.
---@field incidents? Incident[] What those were for.
---@field crashed? string Why the stewards have ended its race.
---@field motion? { speed: number, turning: number, most_turning: number } For the stewards.
---@field braking? Braking
---@field baulking_until? number It is to blame for being hit from behind until then.
---@field retired? string Why it is out.
---@field damage? number
---@field wall_hits integer
---@field car_hits integer

-- Across the inside of a hairpin, the distance along the lap may skip this many road widths.
local SKIP = 3.5

---@type Rule
local laps = { about = "Counts and times laps, and ranks the cars" }

---@param track Track
---@param racer Racer
---@param gained number
---@param dt number
local function advance(track, racer, gained, dt)
  racer.progress = racer.progress + gained
  local past = racer.progress - (#racer.laps + 1) * track.length
  if past >= 0 and gained > 0 and not (racer.finished or racer.retired) then
    local now = world.time - dt * math.min(1, past / gained)
    table.insert(racer.laps, now - racer.lap_start)
    racer.lap_start = now
    if #racer.laps >= (world.data.laps or math.huge) then
      racer.finished = now - world.data.start + (racer.penalty or 0)
    end
  end
end

---@param track Track
---@param racer Racer
---@param body Body
---@param dt number
local function track_progress(track, racer, body, dt)
  local distance, offset, left, right = track.locate(body, racer.distance)
  local gained = track.gap(racer.distance, distance)
  local stride = SKIP * (left + right) + 2 * (math.abs(body.vx) + math.abs(body.vy)) * dt
  local outside = math.max(offset - left, -offset - right)
  if outside > (left + right) / 2 or math.abs(gained) > stride then
    racer.lost = racer.lost or world.time
  else
    racer.lost, racer.distance, racer.offset = nil, distance, offset
    advance(track, racer, gained, dt)
  end
end

---After the track is saved with a new shape, every car keeps its laps and is found afresh.
---@param racer Racer
---@param body Body
---@param stretch number The new length over the old.
local function find_again(racer, body, stretch)
  local expected = racer.progress * stretch
  racer.distance = world.track.locate(body, expected)
  racer.progress = expected + world.track.gap(expected, racer.distance)
end

---@param a Racer
---@param b Racer
local function is_ahead(a, b)
  if a.finished or b.finished then
    return (a.finished or math.huge) < (b.finished or math.huge)
  elseif (a.retired == nil) ~= (b.retired == nil) then
    return not a.retired
  end
  return a.progress > b.progress
end

function laps.tick(self, dt)
  local cars, track = world.data.cars, world.track
  if not (cars and track) then
    return
  end
  local stretch = self.track and self.track ~= track.id and track.length / self.length
  self.track, self.length = track.id, track.length
  for _, racer in ipairs(cars) do
    local body = racer.body
    if body and body.valid and not racer.retired then
      if stretch then
        find_again(racer, body, stretch)
      end
      track_progress(track, racer, body, dt)
    end
  end
  -- The order hardly changes in a tick, and cars that are level must not swap.
  for i = 2, #cars do
    while i > 1 and is_ahead(cars[i], cars[i - 1]) do
      cars[i], cars[i - 1] = cars[i - 1], cars[i]
      cars[i].position, cars[i - 1].position = i, i - 1
      i = i - 1
    end
  end
end

return laps
