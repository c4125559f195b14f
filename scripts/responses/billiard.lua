-- For balls and cushions. Friction in a hit acts along the line where the two touch, which throws a
-- ball and trades side spin, and up and down, which trades top spin. The host knows nothing of the
-- second, so both are applied here, after its bounce.

local billiards = require("lib/billiards")

local RATIO = billiards.SPIN_RATIO

---@type Response
local billiard = {
  about = "Bounces billiard balls, with spin going in and coming out",
  params = {
    restitution = { default = 0.95, min = 0, max = 1 },
    friction = { default = 0.05, min = 0, max = 1, about = "About 0.2 for a cushion" },
  },
}

---The friction of one hit. Both of its sides may react, and the second then corrects the first.
---@class Rub
---@field time number
---@field ball Body
---@field other Body?
---@field nx number Toward `ball`.
---@field ny number
---@field slip number[] Along the line of contact, and upward.
---@field applied number[] The impulse on `ball` so far, in the same directions.
---@field friction number

---@type Rub?
local last

-- On a wall, where `self.body` is nil, the priority is 1, so a cushion's restitution decides alone.
function billiard.impulse(self, hit)
  return (1 + self.restitution) * hit.mass * hit.speed, 0, self.body and 0 or 1
end

---@param ball Body
---@param other Body?
---@param hit Hit
---@param friction number
---@return Rub
local function new_rub(ball, other, hit, friction)
  local nx, ny, along, up = hit.nx, hit.ny, 0, 0
  for _, body in ipairs({ ball, other }) do
    local spin, sign = billiards.spin(body), body == ball and 1 or -1
    along = along + sign * (body.vy * nx - body.vx * ny) - spin.side
    up = up + spin.x * nx + spin.y * ny
    spin.is_new = false
  end
  local rub = { time = hit.time, ball = ball, other = other, nx = nx, ny = ny, friction = friction }
  rub.slip, rub.applied = { along, up }, { 0, 0 }
  return rub
end

---The impulse that stops the slip, or as much of it as `most` allows.
---@param rub Rub
---@param most number
---@return number along, number up
local function impulse_of(rub, most)
  local mobility = 1 / rub.ball.mass + (rub.other and 1 / rub.other.mass or 0)
  local along, up = rub.slip[1], rub.slip[2]
  local slip = math.sqrt(along ^ 2 + up ^ 2)
  if slip == 0 or mobility == 0 then
    return 0, 0
  end
  -- The balls stay on the table, so the upward part only turns them.
  return -along * math.min(most / slip, 1 / ((1 + RATIO) * mobility)),
    -up * math.min(most / slip, 1 / (RATIO * mobility))
end

---@param rub Rub
---@param normal_impulse number
local function apply(rub, normal_impulse)
  local along, up = impulse_of(rub, rub.friction * normal_impulse)
  along, up, rub.applied = along - rub.applied[1], up - rub.applied[2], { along, up }
  for _, body in ipairs({ rub.ball, rub.other }) do
    local spin, push = billiards.spin(body), body == rub.ball and along or -along
    body:impulse(-push * rub.ny, push * rub.nx, 0)
    spin.side = spin.side - RATIO * along / body.mass
    spin.x, spin.y =
      spin.x + RATIO * up * rub.nx / body.mass, spin.y + RATIO * up * rub.ny / body.mass
    billiards.write(body)
  end
end

function billiard.react(self, ball, other, hit)
  local first = last and last.time == hit.time and last
  if first and other and first.ball == other and first.other == ball then
    first.friction, last = (first.friction + self.friction) / 2, nil
  elseif first and first.ball == ball and not (other or first.other) and first.nx == hit.nx then
    first.friction, last = self.body and first.friction or self.friction, nil
  else
    first = new_rub(ball, other, hit, self.friction)
    last = first
  end
  apply(first, hit.impulse)
end

return billiard
