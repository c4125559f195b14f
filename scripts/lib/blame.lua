-- Which of two cars is to blame for a contact between them. `rules/stewards` asks.

local cars = require("lib/car")

-- Braking is hard from this share of the grip.
local HARD = 0.4
-- A car has cause to brake if it could not otherwise take the road ahead on this share of its grip.
-- A careful driver on the centre line needs about that much.
local CAUTION = 0.5
-- DOUBT multiplies a braking car's speed, to give it the benefit of the doubt. A bend counts as a
-- new one where its curvature has grown by the factor SAME_BEND.
local DOUBT, SAME_BEND = 1.1, 1.2
-- How long needless braking is remembered, in `beat`s: a car's time scale, sqrt(length / grip).
local MEMORY = 4
-- A car that is further behind than a `beat` and this many lengths has time to avoid one that slows.
local CLOSE = 4

local blame = {}

---One car in the tick of a contact.
---@class Party
---@field racer Racer
---@field body Body
---@field push_x number The change of velocity that its contacts made in this tick.
---@field push_y number

---How far a body reaches from its centre along a unit vector.
---@param body Body
---@param nx number
---@param ny number
local function reach(body, nx, ny)
  if body.hull ~= "box" then
    return body.radius
  end
  local cos, sin = math.cos(body.angle), math.sin(body.angle)
  return (body.length * math.abs(nx * cos + ny * sin) + body.width * math.abs(ny * cos - nx * sin))
    / 2
end

---The space between two bodies, and the direction across it from `a` to `b`.
---@param a Body
---@param b Body
---@return number gap
---@return number nx
---@return number ny
function blame.gap(a, b)
  local dx, dy = b.x - a.x, b.y - a.y
  local most, best_x, best_y = -math.huge, 1, 0
  local sides = { a.angle, a.angle + math.pi / 2, b.angle, b.angle + math.pi / 2 }
  for _, angle in ipairs(a.hull == "box" and sides or { math.atan2(dy, dx) }) do
    local nx, ny = math.cos(angle), math.sin(angle)
    local apart = dx * nx + dy * ny
    local gap = math.abs(apart) - reach(a, nx, ny) - reach(b, nx, ny)
    if gap > most then
      most, best_x, best_y = gap, nx * math.sign(apart), ny * math.sign(apart)
    end
  end
  return most, best_x, best_y
end

---Its speed along the road and to the left, before the contact.
---@param party Party
---@param heading number
local function approach(party, heading)
  local vx, vy = party.body.vx - party.push_x, party.body.vy - party.push_y
  local cos, sin = math.cos(heading), math.sin(heading)
  return vx * cos + vy * sin, vy * cos - vx * sin
end

---Whether `front` has only just come across into the path of `rear`.
---@param front Party
---@param rear Party
local function has_cut_in(front, rear)
  local was_apart = front.racer.earlier_offset - rear.racer.earlier_offset
  local front_move = (front.racer.earlier_offset - front.racer.offset) * math.sign(was_apart)
  local rear_move = (rear.racer.offset - rear.racer.earlier_offset) * math.sign(was_apart)
  return math.abs(was_apart) > front.body.width and front_move > math.abs(rear_move)
end

---A spell of hard braking.
---@class Braking
---@field judged number When it was last looked at.
---@field speed number The car's speed when the braking began.
---@field curvature number The road's curvature where it began.
---@field turning number The car's highest sustained lateral acceleration until then.

---Whether a bend, a car or a wall is near enough ahead to be slowing for.
---@param racer Racer
---@param body Body
---@param speed number
---@param braking Braking
local function has_cause_to_brake(racer, body, speed, braking)
  local grip = CAUTION * math.clamp(body.grip, 0.1, 200)
  local stopping = speed * speed / (2 * grip) + 2 * body.length
  -- It has shown how hard it turns, and that it can take the bend that it was in.
  local taken = braking.speed ^ 2 * math.abs(braking.curvature)
  local shown = math.max(grip, braking.turning)
  taken = math.clamp(taken, shown, math.max(shown, grip / CAUTION * SAME_BEND))
  local is_same_bend = true
  for ahead = 0, stopping, math.max(body.length, stopping / 40) do
    local _, _, _, curvature = world.track.sample(racer.distance + ahead)
    local tightening = curvature / braking.curvature
    is_same_bend = is_same_bend and tightening > 0 and tightening < SAME_BEND
    local turning = is_same_bend and taken or shown
    if speed * speed > turning / math.abs(curvature) + 2 * grip * ahead then
      return true
    end
  end
  for _, other in ipairs(world.near(body.x, body.y, stopping)) do
    local dx, dy = other.x - body.x, other.y - body.y
    local ahead = (dx * body.vx + dy * body.vy) / speed
    local theirs = math.max((other.vx * body.vx + other.vy * body.vy) / speed, 0)
    if
      other ~= body
      and ahead > 0
      and speed ^ 2 - theirs ^ 2 > 2 * grip * (ahead - 4 * body.length)
    then
      return true
    end
  end
  local way = math.atan2(body.vy, body.vx)
  return world.raycast(body.x, body.y, way, stopping / 4, { bodies = false }) ~= nil
end

---For a while, a car that has slowed by its own fault answers for being run into.
---@param racer Racer
---@param beat number
function blame.note_baulking(racer, beat)
  racer.baulking_until = world.time + MEMORY * beat
end

---The cars so close behind `racer` that they must brake when it does.
---@param racer Racer
---@param beat number
---@return Racer[]
function blame.followers(racer, beat)
  local found = {}
  for _, other in ipairs(world.data.cars) do
    local body, behind = other.body, world.track.gap(other.distance, racer.distance)
    if behind > 0 and body and body.valid and not (other.finished or other.retired) then
      local range = CLOSE * body.length + beat * cars.speed(body)
      found[#found + 1] = behind < range and other or nil
    end
  end
  return found
end

---Tracks a car's braking and cornering. Call it every tick.
---@param racer Racer
---@param body Body
---@param push Vector What contacts did to it in this tick.
---@param beat number
---@return boolean is_needless Whether it has just been found to be braking hard for no cause.
function blame.watch_braking(racer, body, push, beat)
  local speed = cars.speed(body)
  local motion = racer.motion or { speed = speed, turning = 0, most_turning = 0 }
  local change = body:contributions().controller
  local turning = math.abs(body.vx * change.y - body.vy * change.x)
    / math.max(speed, 1e-9)
    / world.dt
  local before = motion.speed
  motion.speed, motion.turning =
    speed, math.lerp(motion.turning, turning, math.min(world.dt / beat, 1))
  motion.most_turning, racer.motion = math.max(motion.most_turning, motion.turning), motion
  if before - speed <= HARD * body.grip * world.dt or speed == 0 or push.x ~= 0 or push.y ~= 0 then
    racer.braking = nil
    return false
  end
  local _, _, _, curvature = world.track.sample(racer.distance)
  local braking = racer.braking
    or { judged = world.time, speed = before, curvature = curvature, turning = motion.most_turning }
  racer.braking = braking
  -- A dab of the brakes is over before it is judged.
  if world.time <= braking.judged + beat / 4 then
    return false
  end
  braking.judged = world.time
  return not has_cause_to_brake(racer, body, DOUBT * speed, braking)
end

---The share of the blame for a contact nose to tail that is the rear car's.
---@param front Party
---@param rear Party
---@param front_along number Their speeds along the road.
---@param rear_along number
local function share_of_rear(front, rear, front_along, rear_along)
  -- One that stands still has run into nothing, however slowly the other comes back.
  local is_backed_into = -front_along > math.max(rear_along, 0)
  local is_baulking = world.time < (front.racer.baulking_until or 0)
  return (is_backed_into or is_baulking or has_cut_in(front, rear)) and 0 or 1
end

---The share of the blame that is `a`'s, from 0 to 1.
---@param a Party
---@param b Party
---@return number
function blame.share(a, b)
  local _, _, heading = world.track.sample(a.racer.distance)
  local a_along, a_across = approach(a, heading)
  local b_along, b_across = approach(b, heading)
  local backward = -a.body.length / 4
  if (a_along < backward) ~= (b_along < backward) then
    return a_along < backward and 1 or 0
  end

  local _, nx, ny = blame.gap(a.body, b.body)
  local ahead = nx * math.cos(heading) + ny * math.sin(heading)
  local left = ny * math.cos(heading) - nx * math.sin(heading)
  if ahead > math.abs(left) then
    return share_of_rear(b, a, b_along, a_along)
  elseif -ahead > math.abs(left) then
    return 1 - share_of_rear(a, b, a_along, b_along)
  end
  -- Side by side, each answers for how fast it was moving toward the other.
  local mine, theirs = math.max(0, a_across * left), math.max(0, -b_across * left)
  return mine + theirs > 0 and mine / (mine + theirs) or 0.5
end

return blame
