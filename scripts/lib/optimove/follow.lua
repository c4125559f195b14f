-- Drives along a lane. The host scales down a change of velocity that exceeds the grip, spoiling
-- the steering, so the grip is shared out here: the turn first, and then the pedals.

local cars = require("lib/car")
local foresight = require("lib/vehicle/foresight")
local handling = require("lib/vehicle/handling")
local tyres = require("lib/optimove/tyres")

-- The plan leaves this much of the grip unused, for corrections.
local RESERVE = 0.008
-- Away from the racing line, or out of its lane, a car leaves this much more.
local CAUTION_ASIDE, CAUTION_ASTRAY = 0.02, 0.18
-- Running wide counts as being this much too fast, at most.
local RUNNING_WIDE = 1.1
-- The share of the grip that a move toward the lane counts on for stopping.
local SIDESTEP = 0.3
-- The most nodes that one search along a lane visits.
local LONGEST_WALK = 40

local follow = {}

---Finds a point beside a lane, starting the search at a node.
---@param lane Lane
---@param node integer
---@param x number
---@param y number
---@return integer node The node before the point.
---@return number t How far it is toward the next, from 0 to 1.
---@return number astray How far it is to the left of the lane.
---@return number dx The lane's direction there.
---@return number dy
function follow.locate(lane, node, x, y)
  local xs, ys, nx, ny = lane.x, lane.y, lane.nx, lane.ny
  local n, i = #xs, node
  local j = i % n + 1
  for _ = 1, LONGEST_WALK do
    if (x - xs[j]) * ny[j] - (y - ys[j]) * nx[j] >= 0 then
      i, j = j, j % n + 1
    elseif (x - xs[i]) * ny[i] - (y - ys[i]) * nx[i] < 0 then
      i, j = (i - 2) % n + 1, i
    else
      break
    end
  end
  local past = math.abs((x - xs[i]) * ny[i] - (y - ys[i]) * nx[i])
  local short = math.abs((x - xs[j]) * ny[j] - (y - ys[j]) * nx[j])
  local step, t = lane.step[i], past > 0 and past / (past + short) or 0
  local dx, dy = (xs[j] - xs[i]) / step, (ys[j] - ys[i]) / step
  -- The lane is the smooth curve (a B-spline) whose curvature runs evenly from node to node.
  local from, to = lane.curvature[i] * (1 - t) ^ 2, lane.curvature[j] * t * t
  local bow, slope = step * step * (from * (1 - t) + to * t) / 6, step * (to - from) / 2
  local scale = 1 / math.sqrt(1 + slope * slope)
  local astray = (y - ys[i]) * dx - (x - xs[i]) * dy - bow
  return i, t, astray, (dx - dy * slope) * scale, (dy + dx * slope) * scale
end

---The sideways acceleration that brings a car back to its lane without overshooting.
---@param car Limits
---@param astray number
---@param drift number Its speed to the left.
---@param speed number
---@param dt number
---@return number
function follow.correction(car, astray, drift, speed, dt)
  local quick, away = math.min(4 / car.beat, 1 / dt, tyres.quickest(car)), math.abs(astray)
  local approach = math.min(
    away * quick / 3,
    math.sqrt(2 * SIDESTEP * car.grip * away),
    math.abs(speed) / 4 + car.crawl
  )
  local most = 1.5 * SIDESTEP * car.grip
  return math.clamp(quick * (-math.sign(astray) * approach - drift), -most, most)
end

---The grip that a car plans to use in a lane.
---@param car Limits
---@param lane Lane
---@param astray number
---@param drift number
---@return number
function follow.planned_grip(car, lane, astray, drift)
  local unsettled = (math.abs(astray) + math.abs(drift) * car.beat) / car.width
  local caution = CAUTION_ASTRAY * math.clamp(unsettled - 0.1, 0, 1)
  local reserve = RESERVE + tyres.reserve(car)
  return car.grip * math.min(car.pace, 1 - reserve - CAUTION_ASIDE * math.abs(lane.place) - caution)
end

---How much shorter than a lane a path beside it is, in a turn.
---@param curvature number
---@param astray number
---@return number
function follow.shortening(curvature, astray)
  return math.clamp(1 - curvature * astray, 0.5, 2)
end

---A lane sweeps from wall to wall, so a car that merely runs beside it would hit one. This limits
---a correction to what keeps the car on the road for the next moments.
---@param self Self
---@param lane Lane
---@param correction number
---@param astray number
---@param drift number
---@param speed number
local function keep_on_road(self, lane, correction, astray, drift, speed)
  local plan, car, node = self.plan, self.car, self.node
  local least, most, time = -math.huge, math.huge, car.beat / 8 + (car.lag or 0)
  for _ = 1, LONGEST_WALK do
    node = node % #lane.x + 1
    local offset = lane.offset[node] + astray + drift * time
    most = math.min(most, 2 * (math.max(plan.left[node], lane.offset[node]) - offset) / time ^ 2)
    least =
      math.max(least, 2 * (math.min(-plan.right[node], lane.offset[node]) - offset) / time ^ 2)
    time = time + lane.step[node] / math.max(speed, car.crawl)
    if time > 3 * car.beat then
      break
    end
  end
  return least < most and math.clamp(correction, least, most) or (least + most) / 2
end

---Shares the grip between a turn and a change of speed.
---@param car Limits
---@param across number
---@param along number
---@param haste number The squared speed as a share of the most that the lane allows.
---@param needed? number The braking that comes before the turn, if not what `haste` calls for.
---@return number across
---@return number along
function follow.share_grip(car, across, along, haste, needed)
  local grip, transfer = car.grip, car.transfer
  if along > 0 then
    local spare = handling.most_along(grip * car.pace, across, transfer)
    return math.clamp(across, -grip, grip), math.min(along, spare, car.throttle)
  end
  -- A car that is too fast for the turn must brake, even though it then runs wide.
  needed = needed or grip * math.clamp(4 * (haste - 1), 0, 0.8)
  local brake = math.min(-along, math.max(needed, handling.most_along(grip, across, transfer)))
  local spare = handling.most_across(grip, brake, transfer)
  return math.clamp(across, -spare, spare), -brake
end

---Returns what `update` does, or on tyres what `drive` does.
---@param self Self Its `node` is moved on.
---@param car Limits
---@param lane Lane
---@param most number A speed not to be passed.
---@param dt number
---@return number, number, nil, number?
function follow.drive(self, car, lane, most, dt)
  local body = car.chassis and foresight.motion(self.body, car.chassis, self.sent or {})
    or self.body
  local vx, vy = body.vx, body.vy
  local i, t, astray, dx, dy = follow.locate(lane, self.node, body.x, body.y)
  local j, speed = i % #lane.x + 1, vx * dx + vy * dy
  self.node = i

  local curvature = math.lerp(lane.curvature[i], lane.curvature[j], t)
  local shortening = follow.shortening(curvature, astray)
  local turn = speed * speed * curvature / shortening
  -- The velocity is the last tick's, so it lags the lane's direction by half a tick's turn.
  local drift = vy * dx - vx * dy + turn * dt / 2
  local correction = follow.correction(car, astray, drift, speed, dt)
  local is_astray = math.abs(astray) + math.abs(drift) * car.beat > car.margin
  if is_astray then
    correction = keep_on_road(self, lane, correction, astray, drift, speed)
  end

  local limit = math.lerp(lane.limit[i], lane.limit[j], t + speed * dt / 2 / lane.step[i])
  limit = math.max(limit, math.min(lane.limit[i], lane.limit[j])) * math.min(1, shortening)
  local wanted = math.sqrt(limit * follow.planned_grip(car, lane, astray, drift))
  local haste = speed * speed / (limit * car.grip)
  if car.chassis then
    local across = speed * speed * tyres.curvature(car, lane, i, t, speed) / shortening + correction
    local usual = follow.planned_grip(car, lane, 0, 0)
    local slope = usual * (lane.limit[j] - lane.limit[i]) / lane.step[i] / 2
    local along, needed =
      tyres.pedal(car, across, slope * math.min(1, haste), speed, math.sqrt(limit * usual), wanted)
    across, along =
      follow.share_grip(car, across, math.min(along, (most - speed) / dt), haste, needed)
    return handling.steer(car.chassis, body, across, along), along
  end
  if is_astray then
    -- With no grip left to get back to its lane, it is too fast whatever the lane allows.
    haste = math.max(haste, math.min(math.abs(turn + correction) / car.grip, RUNNING_WIDE))
  end
  local pedal = (math.min(wanted, most) - speed) / dt
  local across, along = follow.share_grip(car, turn + correction, pedal, haste)

  -- The host caps the wanted velocity at the top speed, so braking is extrapolated to below that.
  local span = along < 0 and math.max(dt, (car.top_speed - speed) / along) or dt
  return vx + (along * dx - across * dy) * span,
    vy + (along * dy + across * dx) * span,
    nil,
    cars.face(body, math.atan2(dy, dx), speed * curvature)
end

return follow
