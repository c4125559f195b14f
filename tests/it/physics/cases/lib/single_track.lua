-- The published single-track equations (Althoff and others, "CommonRoad: Vehicle Models"), with
-- the F1TENTH car's figures. They share nothing with the shipped vehicles.

local MU, CF, CR, LF, LR, H, M, I, G =
  1.0489, 4.718, 5.4562, 0.15875, 0.17145, 0.074, 3.74, 0.04712, 9.81
local L, STEER_RATE, STEPS = LF + LR, 3.2, 10

local reference = { wheelbase = L, grip = MU * G, understeer = (1 / CF - 1 / CR) / (MU * G) }

-- The state is x, y, the steering angle, speed, yaw, yaw rate and slip angle.
local function rates(state, steer_rate, accel)
  local _, _, steer, v, yaw, r, slip = table.unpack(state)
  local front, rear = CF * (G * LR - accel * H), CR * (G * LF + accel * H)
  local moment = LF * front * steer
    + (LR * rear - LF * front) * slip
    - (LF ^ 2 * front + LR ^ 2 * rear) * r / v
  local force = front * steer - (rear + front) * slip + (rear * LR - front * LF) * r / v
  return {
    v * math.cos(yaw + slip),
    v * math.sin(yaw + slip),
    steer_rate,
    accel,
    r,
    MU * M / (I * L) * moment,
    MU / (v * L) * force - r,
  }
end

local function moved(state, rate, time)
  local after = {}
  for i, value in ipairs(state) do
    after[i] = value + rate[i] * time
  end
  return after
end

-- By the midpoint method.
function reference.advance(state, steer, accel, dt)
  local h = dt / STEPS
  for _ = 1, STEPS do
    local steer_rate = math.clamp((steer - state[3]) / h, -STEER_RATE, STEER_RATE)
    local middle = moved(state, rates(state, steer_rate, accel), h / 2)
    state = moved(state, rates(middle, steer_rate, accel), h)
  end
  return state
end

return reference
