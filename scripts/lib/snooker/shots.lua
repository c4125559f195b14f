-- The shots that are worth trying, by geometry alone. The computer then plays each in a copy.

local aim = require("lib/snooker/aim")
local billiards = require("lib/billiards")
local layout = require("lib/snooker/table")
local referee = require("lib/snooker/referee")

local RADIUS = layout.BALL_RADIUS
-- The cosines of the thinnest cut that is tried, and of the narrowest way into a middle pocket.
local THINNEST, NARROWEST = 0.25, 0.55
-- How far a ball may be off its line at the pocket and still drop, in metres.
local LEEWAY = 0.018
-- In m/s²: how quickly a ball slows as it slides, and as it rolls.
local SLIDING, ROLLING = 0.2 * 9.81, layout.ROLLING * 9.81
local ESCAPES_SOUGHT = 240

local shots = {}

---@class Shot
---@field angle number
---@field speed number
---@field top number
---@field side? number
---@field leeway? number For a pot: how far the cue may be off its line, in radians.

---@class Pot
---@field ball Body
---@field way number The direction in which the ball is to go.
---@field run number How far that is.
---@field leeway number As a shot's.

---@param x number
---@param y number
---@param to_x number
---@param to_y number
---@return number angle, number distance
local function toward(x, y, to_x, to_y)
  return math.atan2(to_y - y, to_x - x), math.sqrt((to_x - x) ^ 2 + (to_y - y) ^ 2)
end

---The line on which the white sends `ball` off along `way`.
---@param white { x: number, y: number }
---@param ball Body
---@param way number
local function line_for(white, ball, way)
  local x, y = ball.x - 2 * RADIUS * math.cos(way), ball.y - 2 * RADIUS * math.sin(way)
  return toward(white.x, white.y, x, y)
end

---@param frame Frame
---@return Body[]
local function balls_on(frame)
  local balls = {}
  for _, ball in ipairs(world.bodies()) do
    balls[#balls + 1] = referee.is_on(frame, ball.name or "") and ball or nil
  end
  return balls
end

---@param white { x: number, y: number }
---@param ball Body
---@param mouth number[]
---@param cue Body
---@return Pot?
local function pot_of(white, ball, mouth, cue)
  local way, run = toward(ball.x, ball.y, mouth[1], mouth[2])
  local angle, reach = line_for(white, ball, way)
  local cut, opening = math.cos(way - angle), mouth[1] == 0 and math.abs(math.sin(way)) or 1
  if cut < THINNEST or opening < NARROWEST then
    return nil
  end
  local others = { radius = RADIUS, walls = false, ignores = { cue, ball } }
  local is_blocked = world.raycast(white.x, white.y, angle, reach, others)
    or world.raycast(ball.x, ball.y, way, run, others)
  local leeway = LEEWAY * opening / (run + RADIUS) * 2 * RADIUS * cut / (reach + 2 * RADIUS)
  return not is_blocked and { ball = ball, way = way, run = run, leeway = leeway } or nil
end

---The pots that are open from where the white is, or from `white`, easiest first.
---@param frame Frame
---@param white? { x: number, y: number }
---@return Pot[]
function shots.pots(frame, white)
  local pots, cue = {}, assert(world.find("cue"))
  for _, ball in ipairs(balls_on(frame)) do
    for _, mouth in ipairs(layout.mouths) do
      pots[#pots + 1] = pot_of(white or cue, ball, mouth, cue)
    end
  end
  table.sort(pots, function(a, b)
    return a.leeway > b.leeway
  end)
  return pots
end

---The white's speed and the speed of its spin once it has gone `reach`.
---@param speed number
---@param top number
---@param reach number
local function on_arrival(speed, top, reach)
  local ratio = billiards.SPIN_RATIO
  local spin = ratio * top * speed
  local rolling = (ratio * speed + spin) / (1 + ratio)
  local slide = math.abs(speed ^ 2 - rolling ^ 2) / (2 * SLIDING)
  if reach >= slide then
    local left = math.sqrt(math.max(rolling ^ 2 - 2 * ROLLING * (reach - slide), 0))
    return left, left
  end
  local left = math.sqrt(math.lerp(speed ^ 2, rolling ^ 2, reach / slide))
  return left, spin + ratio * (speed - left)
end

---A stroke that makes a pot, allowing for how friction throws the ball; or nil if it is too soft.
---@param pot Pot
---@param speed number
---@param top number
---@return Shot?
function shots.stroke(pot, speed, top)
  local cue = assert(world.find("cue"))
  local angle, reach = line_for(cue, pot.ball, pot.way)
  local arriving, spin = on_arrival(speed, top, reach)
  if (arriving * math.cos(angle - pot.way) * 5 / 7) ^ 2 < 2.4 * ROLLING * pot.run then
    return nil
  end
  for _ = 1, 2 do
    local cos, sin = math.cos(angle - pot.way), math.sin(angle - pot.way)
    local along, up = arriving * sin, spin * cos
    local most = layout.BALL_FRICTION / math.max(math.sqrt(along ^ 2 + up ^ 2), 1e-9)
    local throw = along * math.min(most, 1 / (3.5 * (1 + layout.BALL_RESTITUTION) * arriving * cos))
    angle = line_for(cue, pot.ball, pot.way - throw)
  end
  return { angle = angle, speed = speed, top = top, leeway = pot.leeway }
end

---Strokes that hit a ball that is on, straight or off the cushions, spread over all that there are.
---@param frame Frame
---@param count integer
---@return Shot[]
function shots.safeties(frame, count)
  local cue, angles = assert(world.find("cue")), {}
  local function try(angle)
    local first = aim.forecast(cue, angle).ball
    angles[#angles + 1] = first and referee.is_on(frame, first.name or "") and angle or nil
  end
  for _, ball in ipairs(balls_on(frame)) do
    local angle, reach = toward(cue.x, cue.y, ball.x, ball.y)
    for _, aside in ipairs({ -1.6, -1, 0, 1, 1.6 }) do
      try(angle + aside * RADIUS / reach)
    end
  end
  for step = 1, angles[1] and 0 or ESCAPES_SOUGHT do
    try(2 * math.pi * step / ESCAPES_SOUGHT)
  end
  local found = {}
  for n = 1, count do
    -- Multiples of these, less their whole parts, spread out evenly.
    local place, power = n * 0.7549 % 1, n * 0.5698 % 1
    local angle = angles[math.floor(place * #angles) + 1] or 2 * math.pi * place
    found[n] = { angle = angle, speed = 0.7 + 2.6 * power, top = 0.3 }
  end
  return found
end

return shots
