local car = require("lib/car")
local reference = require("lib/single_track")

local tests = {}

local GRIPS = { car = 12, f1tenth = reference.grip }

-- Each is far from the last, and heads along x.
local function spawn(vehicle, spec, steer, accel)
  if #world.bodies() == 0 then
    world.add_field("gravity")
  end
  spec.vehicle, spec.controller = vehicle, spec.controller or "obedient"
  spec.y, spec.length, spec.width = 1e4 * #world.bodies(), 0.58, 0.31
  spec.data = { steer = steer, accel = accel }
  return world.spawn(spec)
end

local function push(body)
  local change = body:contributions().controller
  return math.sqrt(change.x ^ 2 + change.y ^ 2 + change.z ^ 2) / world.dt
end

local function hardest_push(body, ticks)
  local most = 0
  for _ = 1, ticks do
    test.step()
    most = math.max(most, push(body))
  end
  return most
end

function tests.the_steady_yaw_rate_is_that_of_the_understeer_gradient()
  for _, speed in ipairs({ -1, 0.2, 1, 3, 6, 10, 15 }) do
    local steer = math.min(0.1, 1 / speed ^ 2)
    local body = spawn("f1tenth", { vx = speed }, steer)
    test.step(180)
    local want = speed
      * steer
      / (reference.wheelbase + reference.understeer * speed * math.abs(speed))
    test.near(body.spin / want, 1, 0.01)
  end
end

function tests.steps_and_slaloms_follow_the_published_equations()
  for _, case in ipairs({
    { speed = 1, steer = 0.4 },
    { speed = 3, steer = 0.12 },
    { speed = 8, steer = 0.023 },
    { speed = 15, steer = 0.01 },
    { speed = 2, steer = 0.22, waves = 0.5 },
    { speed = 6, steer = 0.04, waves = 1 },
    { speed = 2, steer = 0.03, accel = 1.5 },
    { speed = 8, steer = 0.015, accel = -1.5 },
  }) do
    local accel = case.accel or 0
    local body = spawn("f1tenth", { vx = case.speed }, 0, accel)
    local state, driven, worst = { body.x, body.y, 0, case.speed, 0, 0, 0 }, 0, 0
    for tick = 1, 240 do
      local wave = case.waves and math.sin(2 * math.pi * case.waves * tick * world.dt) or 1
      body.data.steer = case.steer * wave
      state = reference.advance(state, body.data.steer, accel, world.dt)
      test.step()
      driven = driven + state[4] * world.dt
      assert(push(body) < reference.grip / 3, case.speed)
      worst = math.max(worst, math.sqrt((body.x - state[1]) ^ 2 + (body.y - state[2]) ^ 2))
    end
    assert(worst < 0.02 * driven, string.format("%g m/s: %g m off", case.speed, worst))
  end
end

function tests.full_lock_takes_all_the_grip_that_gravity_gives_and_no_more()
  for vehicle, grip in pairs(GRIPS) do
    for _, share in ipairs({ 1, 0.5 }) do
      for _, accel in ipairs({ 0, -100, 100 }) do
        local body = spawn(vehicle, { vx = 18 }, 1, accel)
        world.set("gravity.strength", 9.81 * share)
        local most = hardest_push(body, 90) / (share * grip)
        assert(most <= 1 + 1e-9 and most > 0.9, string.format("%s at %g: %g", vehicle, accel, most))
      end
    end
  end
end

function tests.there_is_no_grip_in_the_air()
  local body = spawn("car", { vx = 20, z = 50, spin = 1 }, 1, -100)
  test.equal(hardest_push(body, 60), 0)
  test.equal(body.spin, 1)
end

function tests.standing_creeping_and_reversing_are_smooth()
  for vehicle in pairs(GRIPS) do
    local standing = spawn(vehicle, {}, 1)
    test.equal(hardest_push(standing, 60), 0)
    for _, speed in ipairs({ 1e-3, 0.05, -0.05, -2 }) do
      local body = spawn(vehicle, { vx = speed }, 0.2)
      test.step(60)
      local want = speed * 0.2 / (body:gauge("front") + body:gauge("rear"))
      for _ = 1, 30 do
        test.step()
        test.near(body.spin / want, 1, 0.05)
      end
    end
  end
end

function tests.a_sideways_slide_stops_where_friction_says()
  for vehicle, grip in pairs(GRIPS) do
    local body = spawn(vehicle, { vy = 8 })
    local start = body.y
    test.step(120)
    test.near((body.y - start) / (8 ^ 2 / 2 / grip), 1, 0.03)
    test.near(car.speed(body) + math.abs(body.spin), 0, 1e-3)
  end
end

function tests.the_steering_and_the_motor_have_their_limits()
  local turning, forward, back =
    spawn("f1tenth", {}, 9), spawn("f1tenth", {}, 0, 99), spawn("f1tenth", {}, 0, -99)
  test.step(6)
  test.near(turning:gauge("steer"), 0.32)
  test.near(forward.vx, 0.951)
  test.step(180)
  test.near(turning:gauge("steer"), 0.4189)
  test.near(forward.vx, 20)
  test.near(back.vx, -5)
end

function tests.it_understeers_on_the_throttle_and_oversteers_on_the_brakes()
  local pushing, braking =
    spawn("f1tenth", { vx = 6 }, 0.04, 4), spawn("f1tenth", { vx = 9 }, 0.04, -4)
  test.step(30)
  local rolling = 0.04 / reference.wheelbase
  assert(pushing.spin / car.speed(pushing) < 0.6 * rolling)
  assert(braking.spin / car.speed(braking) > 1.4 * rolling)
end

function tests.a_drift_can_be_held_on_opposite_lock()
  local body = spawn({ "car", rear_drive = 1 }, { vx = 14 }, 0.2, 6)
  for tick = 1, 480 do
    test.step()
    local slip = body:gauge("slip")
    body.data.steer = 1.5 * (slip + 0.45) - 0.4 - 0.25 * (body.spin - 0.7)
    body.data.accel = math.clamp(3 + 30 * (slip + 0.45), 0, 9)
    assert(tick < 180 or slip < -0.3 and slip > -0.6 and body:gauge("steer") < 0 and body.spin > 0)
  end
end

function tests.ice_takes_grip_and_gravel_speed_only_from_a_car_that_is_on_them()
  local icy, stony = spawn("car", { vx = 20 }, 0, -100), spawn("car", { vx = 20 })
  local ice = world.add_pad({ script = "ice", y = icy.y, radius = 100 })
  world.add_pad({ script = "gravel", y = stony.y, radius = 100 })
  test.step(10)
  test.near(push(icy), 0.15 * 12)
  test.near(push(stony), 0.25 * 9.81)
  ice:remove()
  test.step(3)
  test.near(push(icy), 12)
end

function tests.a_delay_holds_a_command_back()
  local body = spawn({ "car", delay = 0.1 }, {}, 0, 5)
  test.equal(hardest_push(body, 6), 0)
  test.near(hardest_push(body, 1), 5)
end

function tests.noise_has_the_standard_deviation_asked_for()
  local body = spawn({ "car", noise = 0.1 }, {})
  world.add_wall({ x1 = 5, y1 = -9, x2 = 5, y2 = 9 })
  local sum, squares = 0, 0
  for _, distance in ipairs(car.scan(body, 4000, 1e-4, 30)) do
    sum, squares = sum + distance - 5, squares + (distance - 5) ^ 2
  end
  test.near(sum / 4000, 0, 0.01)
  test.near(math.sqrt(squares / 4000), 0.1, 0.005)
end

function tests.a_wanted_velocity_is_reached_by_steering_even_if_it_is_behind()
  for vehicle in pairs(GRIPS) do
    for _, aim in ipairs({ { 0, 1 }, { -1, 0 }, { 0.6, -0.8 } }) do
      local body = spawn(vehicle, { controller = { "mouse", speed = 8 } })
      test.mouse(aim[1], aim[2])
      test.step(360)
      test.near(body.vx, 8 * aim[1], 0.05)
      test.near(body.vy, 8 * aim[2], 0.05)
      test.near(car.turn(body.angle, math.atan2(aim[2], aim[1])), 0, 0.01)
    end
    local parked = spawn(vehicle, { controller = "parked", vx = 15, vy = 3, spin = 1 })
    test.step(240)
    test.near(car.speed(parked), 0, 1e-6)
  end
end

function tests.the_keys_cannot_spin_an_assisted_car()
  for _, pedal in ipairs({ "x", "up", "down" }) do
    local body = spawn("car", { controller = "keyboard", vx = 50 })
    test.down(pedal)
    for _, key in ipairs({ "left", "right", "left" }) do
      test.down(key)
      for _ = 1, 60 do
        test.step()
        assert(math.abs(body:gauge("slip")) < 0.2)
      end
      assert(body.spin * (key == "left" and 1 or -1) * car.speed(body) > 6)
      test.up(key)
    end
    test.up(pedal)
  end
end

return tests
