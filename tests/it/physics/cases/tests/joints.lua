local rig = require("lib/rig")

local tests = {}
local G = rig.G

function tests.a_pendulum_released_level_keeps_its_period_and_its_energy()
  rig.sweep(test, { 0.7, 1, 2.5 }, function(length)
    rig.pull(rig.G)
    local ball = world.spawn({ x = length, radius = 0.01 })
    world.add_joint({ kind = "rod", a = ball, bx = 0, by = 0 })
    local period = rig.period(test, 3600, function()
      return ball.x
    end)
    -- 4 K(sin 45°) √(L / g).
    local want = 4 * 1.8540746773 * math.sqrt(length / G)
    test.near(period, want, 1e-3 * want)
    test.near(rig.energy(), 0, 1e-3 * G * length)
  end)
end

function tests.a_chain_does_not_stretch_or_gain_energy_under_any_weight()
  rig.sweep(test, { 1, 30, 100, 1000 }, function(weight)
    rig.pull(rig.G)
    local rods, last = {}, nil
    for i = 1, 20 do
      local ball = world.spawn({ x = i / 2, radius = 0.1, mass = i == 20 and weight or 1 })
      local to_world = not last and 0 or nil
      rods[i] = world.add_joint({ kind = "rod", a = ball, b = last, bx = to_world, by = to_world })
      last = ball
    end
    for _ = 1, 600 do
      test.step()
      local length = 0
      for _, rod in ipairs(rods) do
        length = length + rod.position
      end
      rig.below(length, 10.1, "the length")
      rig.below(rig.energy(), 1e-3 * (weight + 19) * G * 10, "the energy")
    end
  end)
end

function tests.an_undamped_spring_keeps_its_period_and_its_amplitude()
  rig.sweep(test, { { 1, 40 }, { 1, 100 }, { 5, 90 } }, function(case)
    local mass, stiffness = case[1], case[2]
    local ball = world.spawn({ x = 3.5, mass = mass })
    world.add_joint({ kind = "spring", a = ball, bx = 0, length = 3, stiffness = stiffness })
    local want = 2 * math.pi * math.sqrt(mass / stiffness)
    local period = rig.period(test, math.ceil(6000 * want), function()
      return ball.x - 3
    end)
    test.near(period, want, 0.005 * want)
    test.near(math.sqrt((ball.x - 3) ^ 2 + ball.vx ^ 2 * mass / stiffness), 0.5, 0.005)
  end)
end

function tests.joined_bodies_that_tumble_keep_their_momenta()
  local function momenta()
    local x, y, turning = 0, 0, 0
    for _, b in ipairs(world.bodies()) do
      x, y = x + b.mass * b.vx, y + b.mass * b.vy
      turning = turning
        + b.mass * (b.x * b.vy - b.y * b.vx + b.spin * (b.length ^ 2 + b.width ^ 2) / 12)
    end
    return x, y, turning
  end
  rig.sweep(test, { "hinge", "slider", "weld", "rod", "rope", "spring" }, function(kind)
    local a = world.spawn({ x = -2, vy = -1, vx = 0.2, spin = 2, length = 2, mass = 1 })
    local b = world.spawn({ x = 1, vy = 0.5, vx = -0.1, spin = -0.5, length = 1, mass = 2 })
    local spec = { kind = kind, a = a, b = b }
    if kind == "slider" then
      spec.min, spec.max = -1, 1
    elseif kind == "hinge" then
      spec.x = -0.5
    elseif kind ~= "weld" then
      spec.ax, spec.by = -1.5, 0.3
    end
    local x, y, turning = momenta()
    world.add_joint(spec)
    test.step(3600)
    local x2, y2, turning2 = momenta()
    test.near(x2, x, 1e-9)
    test.near(y2, y, 1e-9)
    test.near(turning2, turning, 1e-3 * math.abs(turning))
  end)
end

function tests.a_ball_feels_the_inertia_of_a_hinged_bar()
  rig.sweep(test, { { 0.5, 1, 10 }, { 2, 1, 10 }, { 3.5, 4, 3 }, { 3, 0.2, 200 } }, function(case)
    local arm, mass, speed = case[1], case[2], case[3]
    local bar = world.spawn({ x = 2, length = 4, width = 0.2, mass = 3 })
    world.add_joint({ kind = "hinge", a = bar, x = 0, y = 0 })
    local gap = 0.9 * speed * world.dt
    local ball = world.spawn({ x = arm, y = -0.3 - gap, vy = speed, radius = 0.2, mass = mass })
    test.step()
    local inertia = 3 * ((4 ^ 2 + 0.2 ^ 2) / 12 + 2 ^ 2)
    local want = 2 * speed / (1 / mass + arm ^ 2 / inertia)
    test.near(mass * (speed - ball.vy), want, 1e-6 * want)
  end)
end

function tests.no_ball_passes_through_a_flipper()
  local cases = {}
  for i = 0, 23 do
    cases[i + 1] = { 20 + i % 3 * 10, 40 + i % 4 * 10, 0.6 + i * 0.05 }
  end
  rig.sweep(test, cases, function(case)
    local spin, speed, x = case[1], case[2], case[3]
    local flipper = world.spawn({ points = { 0, 0, 2, 0 }, radius = 0.05, mass = 2, angle = -0.5 })
    local hinge = { kind = "hinge", a = flipper, x = 0, y = 0, min = 0, max = 1 }
    hinge.speed, hinge.torque = spin, 1e5
    world.add_joint(hinge)
    local ball = world.spawn({ x = x, y = 1.2, vy = -speed, radius = 0.1, mass = 0.1 })
    for _ = 1, 6 do
      test.step()
      local above = ball.y * math.cos(flipper.angle) - ball.x * math.sin(flipper.angle)
      rig.below(0.15 - 1e-3, above, "the least height over the flipper")
    end
  end)
end

function tests.a_motor_lifts_a_load_below_its_torque_and_gives_way_above_it()
  rig.sweep(test, { 0.5, 0.95, 1.05, 3 }, function(share)
    rig.pull(rig.G)
    local arm, load = world.spawn({ x = 2, radius = 0.1 }), world.spawn({ x = 10 })
    local hinge = { kind = "hinge", a = arm, x = 0, speed = 0.01, torque = share * 2 * G }
    local slider = { kind = "slider", a = load, angle = math.pi / 2, speed = 0.01 }
    slider.force = share * G
    world.add_joint(hinge)
    world.add_joint(slider)
    test.step(12)
    if share > 1 then
      test.near(arm.spin, 0.01, 1e-6)
      test.near(load.vy, 0.01, 1e-6)
    else
      local want = (share - 1) * G * 0.2
      test.near(arm.spin, want / 2, 0.01 * -want)
      test.near(load.vy, want, 1e-6)
    end
  end)
end

function tests.a_hinge_driven_into_its_limit_stays_there()
  rig.sweep(test, { { 1, 10 }, { -5, 1e3 }, { 30, 1e6 }, { 30, math.huge } }, function(case)
    local arm = world.spawn({ x = 1, length = 2, width = 0.2 })
    local spec = { kind = "hinge", a = arm, x = 0, min = -0.7, max = 0.7 }
    spec.speed, spec.torque = case[1], case[2]
    local hinge = world.add_joint(spec)
    for _ = 1, 120 do
      test.step()
      rig.below(math.abs(hinge.position), 0.701, "the angle")
    end
    test.near(hinge.position, 0.7 * math.sign(case[1]), 1e-3)
  end)
end

function tests.a_slack_rope_bears_nothing()
  rig.sweep(test, { 2.1, 3, 50 }, function(length)
    local ball = world.spawn({ x = 2, vx = -1 })
    local rope = world.add_joint({ kind = "rope", a = ball, bx = 0, length = length })
    test.step(60)
    test.equal({ rope.force, ball.vx }, { 0, -1 })
  end)
end

function tests.a_joint_holds_just_under_its_strength_and_breaks_just_over_it()
  for _, kind in ipairs({ "rope", "rod", "hinge", "weld", "slider" }) do
    rig.sweep(test, { 0.5, 0.99, 1.01, 2 }, function(share)
      rig.pull(rig.G)
      local ball = world.spawn({ y = -2, mass = 3 })
      local spec = { kind = kind, a = ball, breaks = 3 * G / share }
      spec.by = (kind == "rope" or kind == "rod") and 0 or nil
      local joint = world.add_joint(spec)
      test.step(61)
      test.equal({ joint.valid, #world.joints() }, { share < 1, share < 1 and 1 or 0 })
      test.near(ball.vy, share < 1 and 0 or -G, 1e-6)
    end)
  end
end

local function ring(count)
  local balls, rods = {}, {}
  for i = 1, count do
    local angle = 2 * math.pi * i / count
    balls[i] = world.spawn({ x = 3 * math.cos(angle), y = 3 * math.sin(angle), radius = 0.1 })
  end
  for i = 1, count do
    rods[i] = world.add_joint({ kind = "rod", a = balls[i], b = balls[i % count + 1] })
  end
  return balls, rods
end

function tests.awkward_joints_settle_with_no_burst_of_speed()
  local upsets = {
    function(balls)
      balls[1]:set({ vx = 1 })
    end,
    function(balls)
      world.add_joint({ kind = "rod", a = balls[1], b = balls[2] })
      world.add_joint({ kind = "weld", a = balls[2], b = balls[1] })
      balls[1]:set({ vx = 1 })
    end,
    function(balls)
      world.add_joint({ kind = "rod", a = balls[1], bx = 50, by = 0, length = 1 })
    end,
    function(_, rods)
      rods[1]:set({ length = 0.5 })
    end,
    function(balls)
      balls[2]:remove()
    end,
    function(balls)
      balls[2]:set({ x = 40, y = -30 })
    end,
  }
  for _, count in ipairs({ 3, 4, 5, 9 }) do
    rig.sweep(test, { 1, 2, 3, 4, 5, 6 }, function(case)
      upsets[case](ring(count))
      for _ = 1, 300 do
        test.step()
        rig.below(world.energy(), 0.501, "the energy")
      end
      for _, joint in ipairs(world.joints()) do
        test.near(joint.position, joint.length or 0, 1e-3 * math.max(1, joint.length or 0))
      end
    end)
  end
end

function tests.a_hitch_holds_over_a_jump()
  rig.sweep(test, { 5, 12, 30 }, function(speed)
    world.add_field("gravity")
    world.add_pad({ script = "jump", x = 8, radius = 2 })
    local truck = world.spawn({ length = 4, width = 2, mass = 1500, vx = speed })
    local trailer = world.spawn({ x = -5, y = 0.5, length = 5, width = 2, mass = 500, vx = speed })
    local hitch = world.add_joint({ kind = "hinge", a = trailer, b = truck, x = -2.2, y = 0 })
    local highest = 0
    for _ = 1, 300 do
      test.step()
      highest = math.max(highest, truck.z - trailer.z)
      rig.below(math.abs(hitch.ax - hitch.bx) + math.abs(hitch.ay - hitch.by), 1e-3, "the gap")
    end
    assert(highest > 0.5 and truck.grounded and trailer.grounded)
  end)
end

return tests
