-- The spin of billiard balls, which `fields/cloth` and `responses/billiard` share.
--
-- The host turns a ball only about the vertical, as `ball.spin`. Its spin about the level axes is
-- `ball.data.spin_x` and `spin_y`, in rad/s, and a script may set all three. A field cannot write to
-- a ball, so the cloth works on a copy here, which `rules/spin` writes back at the end of each tick.

---A spin, as speeds of the ball's surface. It rolls when `x, y` equal its velocity.
---@class Spin
---@field x number
---@field y number
---@field side number Anticlockwise, at its equator.
---@field is_new boolean Whether it set off between two ticks, and has yet to slide.
---@field drift number The most that the host will itself take off `ball.spin` in this tick.
---@field written number[] The ball's `spin_x`, `spin_y` and `spin`, as they were last written.

-- A solid ball's moment of inertia is m R² over this.
local billiards = { SPIN_RATIO = 2.5 }

---The spin of each ball that is moving or spinning.
---@type table<Body, Spin>
local spins = {}
local has_rule = false
-- The `world.data` of the scene that those two are about. They outlast a `world.load`.
local scene_data = nil

---Whether a ball neither moves nor spins.
---@param ball Body
---@return boolean
function billiards.is_still(ball)
  local is_spinning = scene_data == world.data and spins[ball]
  if is_spinning or ball.vx ~= 0 or ball.vy ~= 0 or ball.spin ~= 0 then
    return false
  end
  local data = ball.data
  return (data.spin_x or 0) == 0 and (data.spin_y or 0) == 0
end

---A ball's spin now, with whatever a script has set. Changes to it last.
---@param ball Body
---@return Spin
function billiards.spin(ball)
  if scene_data ~= world.data then
    scene_data, spins, has_rule = world.data, {}, false
  end
  local spin, data = spins[ball], ball.data
  if not spin then
    spin = { x = 0, y = 0, side = 0, is_new = true, drift = 0, written = { 0, 0, 0 } }
    spins[ball] = spin
  end
  local written, x, y, z = spin.written, data.spin_x or 0, data.spin_y or 0, ball.spin
  if x ~= written[1] or y ~= written[2] then
    spin.x, spin.y, written[1], written[2] = y * ball.radius, -x * ball.radius, x, y
  end
  if math.abs(z - written[3]) > spin.drift then
    spin.side, written[3] = z * ball.radius, z
  end
  return spin
end

---Writes a ball's spin to it, now and at the end of every tick for as long as it moves.
---@param ball Body
function billiards.write(ball)
  local spin, radius = billiards.spin(ball), ball.radius
  local written, x, y, z = spin.written, -spin.y / radius, spin.x / radius, spin.side / radius
  ball.data.spin_x, ball.data.spin_y, written[1], written[2], written[3] = x, y, x, y, z
  if z ~= ball.spin then
    ball:set({ spin = z })
  end
  if not has_rule then
    has_rule = true
    world.add_rule("spin")
  end
end

---Writes the spin of every ball that moves, and forgets those that have stopped or been removed.
function billiards.write_all()
  for ball, spin in pairs(spins) do
    if ball.valid then
      billiards.write(ball)
    end
    if
      not ball.valid or ball.vx ^ 2 + ball.vy ^ 2 + spin.x ^ 2 + spin.y ^ 2 + spin.side ^ 2 == 0
    then
      spins[ball] = nil
    end
  end
end

---Sets a ball off with a level cue.
---@param ball Body
---@param speed number
---@param angle number
---@param top? number How far above its centre the cue meets it, as a share of its radius.
---@param side? number How far to the right.
function billiards.strike(ball, speed, angle, top, side)
  top, side = top or 0, side or 0
  if top * top + side * side > 1 then
    error(string.format("a cue at %g up and %g right misses the ball", top, side), 2)
  end
  local vx, vy, spin = speed * math.cos(angle), speed * math.sin(angle), billiards.spin(ball)
  ball:set({ vx = vx, vy = vy })
  spin.x, spin.y = billiards.SPIN_RATIO * top * vx, billiards.SPIN_RATIO * top * vy
  spin.side, spin.is_new = billiards.SPIN_RATIO * side * speed, true
  billiards.write(ball)
end

return billiards
