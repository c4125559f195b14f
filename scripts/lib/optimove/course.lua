-- A course is where something will be at each of a few steps of time, measured along and across
-- the racing line. This file makes them, and finds where two of them meet.

local follow = require("lib/optimove/follow")

-- The first steps are short, to follow a swerve. The rest see a whole braking zone ahead.
local course = { STEPS = 18, SHORT_STEPS = 10 }

---@class Course
---@field speed number Along the racing line, now.
---@field ahead number[] At each step, how far it is past where the car is now.
---@field offset number[] At each step, how far it is to the left of the racing line.
---@field spread number[] At each step, how far to either side of that it may be.

---@class Spot
---@field node integer
---@field t number
---@field offset number
---@field along number The speed along the racing line.
---@field across number
---@field heading number That of the racing line.

---The time from the step before to this one.
---@param car Limits
---@param step integer
---@return number
function course.interval(car, step)
  return step <= course.SHORT_STEPS and car.beat / 3 or car.beat * 2 / 3
end

---The time from now to a step.
---@param car Limits
---@param step integer
---@return number
function course.time(car, step)
  return (step - 1 + math.max(0, step - course.SHORT_STEPS)) * car.beat / 3
end

---The course of something that stays where it is.
---@param ahead number
---@param spot Spot
---@return Course
function course.new(ahead, spot)
  return {
    speed = spot.along,
    ahead = table.create(course.STEPS, ahead),
    offset = table.create(course.STEPS, spot.offset),
    spread = table.create(course.STEPS, 0),
  }
end

---@param plan Plan
---@param node integer
---@param thing Body|{ x: number, y: number, vx: number, vy: number }
---@return Spot
function course.spot(plan, node, thing)
  local i, t, offset, dx, dy = follow.locate(plan.lanes[1], node, thing.x, thing.y)
  local along, across = thing.vx * dx + thing.vy * dy, thing.vy * dx - thing.vx * dy
  local heading = math.atan2(dy, dx)
  return { node = i, t = t, offset = offset, along = along, across = across, heading = heading }
end

---Moves `distance` along a lane from a place between two nodes.
---@param lane Lane
---@param node integer
---@param t number
---@param distance number
---@param base Lane The racing line.
---@return integer node
---@return number t
---@return number gained How far that is along the racing line.
function course.advance(lane, node, t, distance, base)
  local step, gained = lane.step, -t * base.step[node]
  local left = t * step[node] + math.max(0, distance)
  for _ = 1, #step do
    if left < step[node] then
      break
    end
    left, gained, node = left - step[node], gained + base.step[node], node % #step + 1
  end
  t = math.min(1, left / step[node])
  return node, t, gained + t * base.step[node]
end

---The offset of a line at a spot, and how fast that changes for a car that keeps to the line.
---@param offsets number[]
---@param base Lane The racing line.
---@param spot Spot
---@return number offset
---@return number across
function course.beside(offsets, base, spot)
  local from, to = offsets[spot.node], offsets[spot.node % #offsets + 1]
  return math.lerp(from, to, spot.t), (to - from) / base.step[spot.node] * spot.along
end

---How far `to` is past `from` along the racing line, the short way round.
---@param base Lane
---@param from Spot
---@param to Spot
function course.lead(base, from, to)
  local step, n = base.step, #base.step
  if (to.node - from.node) % n > n / 2 then
    return -course.lead(base, to, from)
  end
  local distance = to.t * step[to.node] - from.t * step[from.node]
  for i = from.node, from.node + (to.node - from.node) % n - 1 do
    distance = distance + step[(i - 1) % n + 1]
  end
  return distance
end

---Goes along the course of `front`, and asks at each place whether `rear` would come through it too.
---Places are compared whatever their times, since a car that is held up still takes the same path.
---@param front Course
---@param rear Course
---@param length number How near their centres may come, along the line.
---@param width number The same across it.
---@param space number The headway that `rear` needs besides.
---@return boolean in_line Whether `front` is on the other's way now.
---@return integer? merge If `rear` would catch it on that way, the step from which it is on it.
---@return number? lead How far `rear` would be ahead by then.
function course.meeting(front, rear, length, width, space)
  local ahead, offset, last = rear.ahead, rear.offset, course.STEPS
  local i, in_line, merge, caught = 2, false, nil, false
  for step = 1, last do
    local place, from = front.ahead[step], math.max(step - 1, 1)
    while i < last and ahead[i] < place do
      i = i + 1
    end
    if place > ahead[last] + length + space then
      break
    end
    local run = math.max(ahead[i] - ahead[i - 1], length / 100)
    local t = math.clamp((place - ahead[i - 1]) / run, 0, 1)
    local apart = math.abs(math.lerp(offset[i - 1], offset[i], t) - front.offset[step])
    -- Where their ways cross at an angle, the ends of the two meet before their middles.
    local own_run = math.max(front.ahead[from + 1] - front.ahead[from], length / 100)
    local slant = (offset[i] - offset[i - 1]) / run
      - (front.offset[from + 1] - front.offset[from]) / own_run
    local reach = width + math.min(math.abs(slant) * length, width / 4)
    if apart > reach + front.spread[step] + rear.spread[i] then
      -- A car that is pulling out from behind another need wait only until it is out.
      merge, caught = nil, false
    elseif ahead[from] - front.ahead[from] > length and not caught then
      break
    else
      in_line, merge = in_line or step == 1, merge or step
      caught = caught or ahead[step] > place - length - space
      if caught and (merge > 1 or step > course.SHORT_STEPS) then
        break
      end
    end
  end
  if caught then
    return in_line, merge, ahead[merge] - front.ahead[merge]
  end
  return in_line
end

return course
