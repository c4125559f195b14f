-- What machines are built of: compound bodies, belts, forces, wheels, gears and winches.

local rig = require("lib/rig")

local tests = {}
local G = rig.G

local CUP = { -1, 1, -1, -1, 1, -1, 1, 1, 0.8, 1, 0.8, -0.8, -0.8, -0.8, -0.8, 1 }

local function inertia_of(body)
  local before = body.spin
  body:torque(1)
  test.step()
  return world.dt / (body.spin - before)
end

function tests.a_body_of_shapes_is_the_sum_of_its_parts()
  local shapes = { { radius = 1, x = 2 }, { length = 3, width = 1, x = -1, y = 1, angle = 1 } }
  local body = world.spawn({ x = 10, shapes = shapes, mass = math.pi + 3 })
  local x, y = (2 * math.pi - 3) / body.mass, 3 / body.mass
  test.near(body.x, 10 + x)
  test.near(body.y, y)
  local disc = math.pi * (0.5 + (2 - x) ^ 2 + y ^ 2)
  test.near(inertia_of(body), disc + 3 * (10 / 12 + (1 + x) ^ 2 + (1 - y) ^ 2))
  test.near(inertia_of(world.spawn({ shapes = body.shapes, mass = body.mass })), inertia_of(body))
end

function tests.a_concave_body_is_a_square_less_its_hollow()
  local area = 4 - 1.6 * 1.8
  local cup = world.spawn({ points = CUP, mass = area })
  test.near(cup.y, -0.1 * 1.6 * 1.8 / area)
  local hollow = 1.6 * 1.8 * ((1.6 ^ 2 + 1.8 ^ 2) / 12 + 0.1 ^ 2)
  test.near(inertia_of(cup), 4 * 8 / 12 - hollow - area * cup.y ^ 2)
end

function tests.rays_pads_and_bodies_reach_into_a_hollow()
  local cup = world.spawn({ points = CUP, mass = math.huge })
  test.near(world.raycast(0, 5, -math.pi / 2, 9), 5.8)
  test.near(world.raycast(0.9, 5, -math.pi / 2, 9), 4)
  test.equal(world.add_pad({ radius = 0.7, touch = "hull" }):bodies(), {})
  test.equal(world.add_pad({ radius = 0.9, touch = "hull" }):bodies(), { cup })
  local ball = world.spawn({ y = 2.7, vy = -3 })
  test.step(120)
  test.near(ball.y, 2.7)
end

function tests.two_halves_of_a_box_act_as_the_box()
  local halves = { { length = 1, width = 1, x = -0.5 }, { length = 1, width = 1, x = 0.5 } }
  -- Elastic bounces are exact. A body that rocks to rest is lifted a little by how its gap curves.
  local cases = { { 0, 0, 1e-6 }, { 0.4, 1, 1e-6 }, { 1.2, 1, 1e-6 }, { 0.4, 0, 0.05 } }
  for _, case in ipairs(cases) do
    local ends, responses = {}, { { "bounce", restitution = case[2], friction = 0.4 } }
    rig.sweep(test, { { length = 2, width = 1 }, { shapes = halves } }, function(spec)
      rig.side_view()
      spec.y, spec.vx, spec.angle, spec.responses = 2, 3, case[1], responses
      local body = world.spawn(spec)
      test.step(120)
      table.insert(ends, body.x + body.y + body.angle)
    end)
    test.near(ends[1], ends[2], case[3])
  end
end

function tests.nothing_catches_on_a_cut()
  local tiles = {}
  for i = 1, 40 do
    tiles[i] = { x = i * 0.7, y = -0.5, length = 0.7, width = 1 }
  end
  rig.sweep(test, { { radius = 0.5 }, { length = 1 } }, function(spec)
    rig.pull(G)
    world.spawn({ shapes = tiles, mass = math.huge })
    spec.x, spec.y, spec.vx = 1, 0.5, 7.3
    local body = world.spawn(spec)
    test.step(180)
    test.near(body.vx, 7.3, 1e-6)
    test.near(body.y, 0.5, 1e-6)
  end)
end

function tests.a_hit_names_the_shape_on_each_side()
  local pair = { { y = -1 }, { y = 1 } }
  local still = world.spawn({ shapes = pair, responses = { "elastic", "note_shape" } })
  local ball = world.spawn({ x = -3, y = 1, vx = 5, responses = { "elastic", "note_shape" } })
  test.step(60)
  test.equal({ still.data.shape, ball.data.shape }, { 2, 1 })
end

function tests.nothing_turns_a_body_of_fixed_angle()
  rig.side_view()
  local spec = { y = 2, vx = 6, length = 0.6, width = 1.8, angle = 0.3, fixed_angle = true }
  spec.responses = rig.rough(0.9)
  local body = world.spawn(spec)
  world.add_joint({ kind = "rope", a = body, ay = 2.8, bx = -1, by = 3, length = 3 })
  body:impulse(1, 0, 0, 0, 9)
  test.step(120)
  test.equal({ body.angle, body.spin }, { 0.3, 0 })
end

function tests.a_belt_brings_a_crate_to_its_speed_by_friction()
  local cases =
    { { 2, 0.5, "wall" }, { -3, 0.25, "wall" }, { 2, 0.5, "body" }, { -3, 0.25, "body" } }
  rig.sweep(test, cases, function(case)
    local speed, friction = case[1], case[2]
    rig.pull(G)
    if case[3] == "wall" then
      world.add_wall({ x1 = -50, y1 = 0, x2 = 50, y2 = 0, surface_speed = speed })
    else
      local belt = { y = -0.5, length = 100, mass = math.huge, surface_speed = speed }
      belt.responses = rig.rough(friction)
      world.spawn(belt)
    end
    local crate = rig.crate(0, 0.5, friction)
    test.step(18)
    test.near(crate.vx, math.sign(speed) * friction * G * 0.3, 1e-6)
    test.step(90)
    test.near(crate.vx, speed, 1e-6)
  end)
end

function tests.a_force_acts_all_through_the_next_tick_alone()
  local body = world.spawn({ length = 2, width = 1, mass = 3 })
  for _ = 1, 60 do
    body:force(6, 0, body.x, body.y + 0.5)
    test.step()
  end
  test.near(body.x, 1)
  test.near(body.angle, -3 / 1.25 / 2)
  test.step(60)
  test.near(body.vx, 2)
  test.near(body.spin, -3 / 1.25)
end

function tests.points_go_between_a_body_and_the_world()
  local body = world.spawn({ x = 1, y = 2, angle = math.pi / 2, vx = 5, spin = 3 })
  local x, y = body:to_world(2, 0)
  test.near(math.abs(x - 1) + math.abs(y - 4), 0)
  test.near(body:to_local(x, y), 2)
  test.near(body:velocity_at(x, y), 5 - 3 * 2)
end

function tests.contacts_tell_what_bears_on_a_body()
  rig.side_view()
  local low, high = rig.crate(0, 0.5, 0.5, 2), rig.crate(0.2, 1.5, 0.5, 3)
  test.step(30)
  local found = {}
  for _, contact in ipairs(low:contacts()) do
    found[contact.other or contact.wall.valid] = contact
  end
  test.equal(#low:contacts(), 2)
  test.near(found[true].force * found[true].ny, 5 * G, 1e-6)
  test.near(found[high].force * found[high].ny, -3 * G, 1e-6)
  test.near(found[high].x, 0.2, 1e-6)
end

function tests.a_load_settles_on_a_spring_by_its_weight_over_the_stiffness()
  for _, kind in ipairs({ "wheel", "slider" }) do
    rig.sweep(test, { { 100, 5000 }, { 1500, 2e5 } }, function(case)
      local mass, stiffness = case[1], case[2]
      rig.side_view()
      local wheel = world.spawn({ y = 0.5, mass = 10, responses = rig.rough(0.9) })
      local load = world.spawn({ y = 2, length = 1, mass = mass, fixed_angle = true })
      local spec = { kind = kind, a = wheel, b = load, angle = math.pi / 2, stiffness = stiffness }
      spec.damping = math.sqrt(stiffness * mass)
      world.add_joint(spec)
      test.step(300)
      test.near(2 - load.y, mass * G / stiffness, 1e-5)
    end)
  end
end

function tests.a_driven_wheel_carries_its_load_at_the_speed_of_its_rim()
  rig.side_view()
  local car = world.spawn({ y = 1.4, length = 3, width = 0.5, mass = 500 })
  for x = -1, 1, 2 do
    local wheel = world.spawn({ x = x, y = 0.5, mass = 15, responses = rig.rough(0.9) })
    world.add_joint({ kind = "wheel", a = wheel, b = car, speed = -8, torque = 300 })
  end
  test.step(400)
  test.near(car.vx, 4, 1e-3)
end

function tests.a_sprung_hinge_swings_about_its_target()
  local disc = world.spawn({ mass = 5, radius = 1 })
  local hinge = world.add_joint({ kind = "hinge", a = disc, stiffness = 50, target = 0.5 })
  local period = rig.period(test, 600, function()
    return hinge.position - 0.5
  end)
  test.near(period, 2 * math.pi * math.sqrt(2 / 50), 0.005)
end

function tests.a_torque_on_one_gear_turns_it_against_both()
  rig.sweep(test, { 1, 0.25, 3, -2 }, function(ratio)
    local a, b = world.spawn({ radius = 1, mass = 5 }), world.spawn({ x = 4, radius = 2, mass = 5 })
    world.add_joint({ kind = "gear", a = a, b = b, ratio = ratio })
    for _ = 1, 60 do
      a:torque(3)
      test.step()
    end
    test.near(a.spin, 3 / (2 + 8 / ratio ^ 2), 1e-6)
    test.near(a.angle, -ratio * b.angle, 1e-5)
  end)
end

function tests.a_ball_that_is_reeled_in_to_half_doubles_its_speed()
  for _, kind in ipairs({ "rope", "rod" }) do
    rig.sweep(test, { "winch", "set", "at once" }, function(how)
      local ball = world.spawn({ x = 4, vy = 10, radius = 0.3 })
      local line = world.add_joint({ kind = kind, a = ball, bx = 0, by = 0, min = 2 })
      line:set({ speed = how == "winch" and -0.5 or 0 })
      for _ = 1, 300 do
        if how ~= "winch" then
          line:set({ length = how == "set" and math.max(2, line.length - 0.5 * world.dt) or 2 })
        end
        test.step()
      end
      test.near(line.position, 2, 1e-3)
      test.near(rig.speed(ball), 20, 0.2)
    end)
  end
end

function tests.a_hoisted_load_has_the_speed_of_its_winch()
  rig.pull(G)
  local load = world.spawn({ y = -10, mass = 50 })
  local rope = world.add_joint({ kind = "rope", a = load, by = 0, speed = -3 })
  test.step(60)
  test.near(load.vy, 3, 1e-6)
  rope:set({ speed = 0 })
  local from, highest = load.y, load.y
  for _ = 1, 30 do
    test.step()
    highest = math.max(highest, load.y)
  end
  test.near(highest - from, 9 / (2 * G), 1e-3)
end

function tests.a_winch_too_weak_for_its_load_pays_out_to_its_end()
  rig.sweep(test, { "rope", "rod" }, function(kind)
    rig.pull(G)
    local load = world.spawn({ y = -2, mass = 10 })
    local line =
      world.add_joint({ kind = kind, a = load, by = 0, speed = -1, force = 6 * G, max = 6 })
    test.step(60)
    test.near(line.length, 2 + 0.4 * G / 2, 0.01)
    test.step(120)
    test.near(load.y, -6, 1e-3)
  end)
end

function tests.nonsense_is_refused_with_its_cause()
  local a, b = world.spawn({}), world.spawn({ x = 5 })
  for _, case in ipairs({
    { world.spawn, { friction = 0.5 }, '"bounce", friction' },
    { world.spawn, { shapes = {} }, "a list of shapes" },
    { world.spawn, { shapes = { { radius = 1 }, { raduis = 1 } } }, "shapes[2] has no key" },
    { world.spawn, { shapes = { { length = 1, radius = 1 } } }, "no radius" },
    { world.spawn, { shapes = { {} }, radius = 1 }, "its own shape" },
    { world.spawn, { shapes = table.create(65, {}) }, "1 to 64 shapes" },
    { world.spawn, { points = { 0, 0, 2, 2, 2, 0, 0, 2 } }, "corners 1 and 3 cross" },
    { world.add_joint, { kind = "gear", a = a }, "two bodies" },
    { world.add_joint, { kind = "gear", a = a, b = b, speed = 1 }, "has no 'speed'" },
    { world.add_joint, { kind = "rope", a = a, b = b, min = 3, max = 2 }, "above max" },
  }) do
    local _, message = pcall(case[1], case[2])
    assert(string.find(tostring(message), case[3], 1, true), tostring(message))
  end
end

return tests
