-- For driving a vehicle that obeys late: where it will be when a command given now takes effect.

local single_track = require("lib/vehicle/single_track")

local foresight = {}

---As much of a body as steering needs.
---@alias Motion Body|{ x: number, y: number, vx: number, vy: number, angle: number, spin: number }

---Runs the model through the commands that are on their way.
---@param body Body
---@param chassis Chassis
---@param sent Command[] Oldest first.
---@return Motion
function foresight.motion(body, chassis, sent)
  if #sent == 0 then
    return body
  end
  local model, dt = table.clone(chassis), world.dt
  model.steer, model.gravity =
    body:gauge("steer") or 0, chassis.grip / math.max(chassis.friction, 1e-6)
  local x, y, vx, vy, angle, spin = body.x, body.y, body.vx, body.vy, body.angle, body.spin
  for _, command in ipairs(sent) do
    vx, vy, spin =
      single_track.advance(model, vx, vy, angle, spin, command.steer, command.accel, 0, dt)
    x, y, angle = x + vx * dt, y + vy * dt, angle + spin * dt
  end
  return { x = x, y = y, vx = vx, vy = vy, angle = angle, spin = spin }
end

---Notes a command in `sent`, and forgets those that have arrived.
---@param sent Command[]
---@param chassis Chassis
---@param steer number
---@param accel number
function foresight.send(sent, chassis, steer, accel)
  table.insert(sent, { steer = steer, accel = accel })
  while #sent > math.max(0, math.round(chassis.delay / world.dt)) do
    table.remove(sent, 1)
  end
end

return foresight
