-- The player's best lap of each circuit, kept in `storage` with the poses that its ghost replays.

---@class BestLap
---@field time number
---@field every number Seconds between two poses.
---@field poses number[] `{ x, y, angle, x, y, angle, ... }`

local best_laps = {}

---A circuit that has been reshaped, or has only the name of another, has a record of its own. So has
---each vehicle.
local function key()
  local circuit = string.format("%s %.1f m", world.track.name, world.track.length)
  return world.data.vehicle and circuit .. " " .. world.data.vehicle or circuit
end

---The best lap of the circuit and vehicle in use.
---@return BestLap?
function best_laps.get()
  return storage.best_laps and storage.best_laps[key()]
end

---Keeps `lap` if it is the best yet, and says whether it was.
---@param lap BestLap
---@return boolean
function best_laps.offer(lap)
  local best = best_laps.get()
  if best and best.time <= lap.time then
    return false
  end
  storage.best_laps = storage.best_laps or {}
  storage.best_laps[key()] = table.freeze(lap)
  return true
end

---Where the car was, `time` seconds into a lap. Nil once that lap is over.
---@param lap BestLap
---@param time number
---@return number? x, number? y, number? angle
function best_laps.pose(lap, time)
  local index, share = math.modf(math.max(0, time) / lap.every)
  local x, y, angle, next_x, next_y, next_angle =
    table.unpack(lap.poses, 3 * index + 1, 3 * index + 6)
  if not next_angle then
    return nil, nil, nil
  end
  local turn = (next_angle - angle + math.pi) % (2 * math.pi) - math.pi
  return math.lerp(x, next_x, share), math.lerp(y, next_y, share), angle + share * turn
end

return best_laps
