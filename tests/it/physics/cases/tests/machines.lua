-- Machines of many sizes, as people build them.

local rig = require("lib/rig")

local tests = {}
local G = rig.G

local function widest_gap()
  local widest = 0
  for _, joint in ipairs(world.joints()) do
    local apart = math.sqrt((joint.ax - joint.bx) ^ 2 + (joint.ay - joint.by) ^ 2)
    widest = math.max(widest, apart - (joint.length or 0))
  end
  return widest
end

---Runs for so many ticks, in which no joint opens by `gap`, and no more than `gain` joules come.
local function assert_holds(ticks, gap, gain)
  local start = gain and rig.energy()
  for _ = 1, ticks / 3 do
    test.step(3)
    rig.below(widest_gap(), gap, "the widest gap")
    if gain then
      rig.below(rig.energy() - start, gain, "the gain of energy")
    end
  end
end

local function stacks(layout, size, friction)
  local values = { ["stacks.layout"] = layout, ["stacks.size"] = size }
  values["stacks.friction"] = friction
  test.scene("stacks", values)
end

function tests.one_ball_leaves_a_hanging_cradle_at_each_strike()
  for _, kind in ipairs({ "rope", "rod", "hinge" }) do
    rig.sweep(test, { 3, 5, 10, 50 }, function(count)
      rig.pull(G)
      for i = 0, count - 1 do
        local lean = i == 0 and 0.5 or 0
        local ball = world.spawn({ x = i - 5 * math.sin(lean), y = 5 - 5 * math.cos(lean) })
        local pivot = kind == "hinge" and { x = i, y = 5 } or { bx = i, by = 5 }
        pivot.kind, pivot.a = kind, ball
        world.add_joint(pivot)
      end
      local start = rig.energy()
      for _ = 1, 20 do
        test.step(30)
        local swinging = 0
        for _, ball in ipairs(world.bodies()) do
          swinging = swinging + (rig.speed(ball) ^ 2 / 2 + G * ball.y > 0.01 * start and 1 or 0)
        end
        test.equal(swinging, 1)
      end
      test.near(rig.energy(), start, 0.005 * start)
    end)
  end
end

for _, planks in ipairs({ 20, 33, 257, 1000 }) do
  tests["a_bridge_of_" .. planks .. "_planks_holds_whatever_is_on_it"] = function()
    for _, friction in ipairs({ 0, 200 }) do
      stacks("bridge", planks, friction)
      assert_holds(120, 0.01, 1)
      stacks("crossing", planks, friction)
      assert_holds(120, 0.01)
    end
  end
end

function tests.a_chain_released_level_hardly_stretches_and_gains_no_energy()
  for _, kind in ipairs({ "rope", "hinge" }) do
    local cases = { { 20, 1, 300 }, { 20, 1000, 300 }, { 257, 1000, 240 }, { 1000, 30, 45 } }
    rig.sweep(test, cases, function(case)
      local links, load, last = case[1], case[2], nil
      rig.pull(G)
      for i = 1, links do
        local link = world.spawn({ x = i / 10, radius = 0.04, mass = i == links and load or 1 })
        local pivot = kind == "hinge" and { x = (i - 0.5) / 10 } or { bx = (i - 1) / 10 }
        pivot.kind, pivot.a, pivot.b = kind, link, last
        world.add_joint(pivot)
        last = link
      end
      assert_holds(case[3], 0.001, 1e-5 * (links + load) * G * links / 10)
    end)
  end
end

function tests.a_net_bears_a_load_of_a_thousand_knots()
  rig.sweep(test, { 8, 12, 17, 20, 21, 22, 30 }, function(side)
    rig.pull(G)
    local knots = {}
    for i = 0, side * side - 1 do
      local x, y = i % side / 2, -(1 + math.floor(i / side)) / 2
      local loaded = i == side * side - math.floor(side / 2)
      knots[i] = world.spawn({ x = x, y = y, radius = 0.05, mass = loaded and 1000 or 1 })
      world.add_joint({ kind = "rope", a = knots[i], b = knots[i - side], bx = x, by = y + 0.5 })
      if x > 0 then
        world.add_joint({ kind = "rope", a = knots[i], b = knots[i - 1] })
      end
    end
    -- Past 20 a side it gives way by degrees.
    assert_holds(side > 20 and 75 or 45, 0.5 * math.max(0.02, 0.01 * (side - 20)), 1)
  end)
end

function tests.every_kind_of_joint_works_in_a_machine_of_too_many_loops_to_solve_at_once()
  rig.pull(G)
  local function part(x, y, mass)
    return world.spawn({ x = x, y = y, radius = 0.4, mass = mass, group = "all", ignores = "all" })
  end
  local frame, last = part(0, 0, 100), nil
  world.add_joint({ kind = "weld", a = frame })
  for i = 1, 402 do
    local knot = part(i, -1, 0.001)
    world.add_joint({ kind = "rod", a = knot, bx = i, by = 0 })
    world.add_joint({ kind = "rope", a = knot, b = last or frame })
    last = knot
  end
  local function join(spec, x, y)
    spec.a, spec.b = part(x, y, 2), spec.b or frame
    return world.add_joint(spec)
  end
  local motor = join({ kind = "hinge", speed = 3, torque = 50 }, 1, 1)
  local geared = join({ kind = "hinge" }, 2, 1)
  world.add_joint({ kind = "gear", a = motor.a, b = geared.a, ratio = 2 })
  local stopped = join({ kind = "hinge", x = 0, y = 0, min = -0.5 }, 1, 0)
  local lift = join({ kind = "slider", angle = 1, speed = 0.5, force = 100 }, 0, 2)
  local wheel = join({ kind = "wheel", stiffness = 200, damping = 40, speed = -5 }, 0, -1)
  local spring = join({ kind = "spring", stiffness = 100, damping = 30 }, 0, -2)
  local winch = join({ kind = "rope", speed = -1 }, 0, -9)
  local weak = join({ kind = "rope", force = 1.9 * G }, 0, -3)
  test.step(180)
  test.near(motor.a.spin, 3, 0.001)
  test.near(geared.a.spin, -1.5, 0.001)
  test.near(stopped.position, -0.5, 0.002)
  test.near(lift.position, 1.5, 0.01)
  test.near(wheel.position, -2 * G / 200, 0.001)
  test.near(wheel.a.spin, -5, 0.001)
  test.near(spring.position, 2 + 2 * G / 100, 0.001)
  test.near(winch.a.y, -6, 0.01)
  test.near(winch.force, 2 * G, 0.1)
  test.near(weak.length, 3 + 0.05 * G * 9 / 2, 0.05)
  winch.a:set({ x = 20 })
  test.step()
  rig.below(rig.speed(winch.a), 2, "the speed of a body that is put far off")
  test.step(30)
  rig.below(winch.position - winch.length, 0.005 * winch.length, "the gap")
end

---How far each body moves in so many ticks, from the least to the most.
local function moves_in(ticks)
  local was, moves = {}, {}
  for i, body in ipairs(world.bodies()) do
    was[i] = { x = body.x, y = body.y }
  end
  test.step(ticks)
  for i, body in ipairs(world.bodies()) do
    moves[i] = math.sqrt((body.x - was[i].x) ^ 2 + (body.y - was[i].y) ^ 2)
  end
  table.sort(moves)
  return moves
end

for _, count in ipairs({ 1, 4, 13, 30, 100 }) do
  tests[count .. "_ragdolls_stay_together_and_come_to_rest"] = function()
    stacks("ragdolls", count)
    -- A taller heap falls for longer, and may slump again some seconds after it has landed.
    assert_holds(540 + 2 * count, 0.02, 1)
    -- As if each were moving at 5 cm/s.
    rig.below(world.energy(), count * 66 * 0.05 ^ 2 / 2, "the energy")
    -- A limb that hangs free swings on, since its hinge has no friction.
    rig.below(moves_in(60)[7 * count], 0.001, "the move of seven parts in ten")
  end
end

function tests.a_jointed_body_that_cannot_leave_a_wall_stays_together_and_calm()
  rig.sweep(test, { 0.01, 0.1, 0.4 }, function(depth)
    rig.side_view()
    local ball = world.spawn({ y = 0.5 - depth, responses = rig.rough(0.6) })
    local crate = rig.crate(1.2, 0.5 - depth, 0.6)
    world.add_joint({ kind = "hinge", a = ball })
    world.add_joint({ kind = "weld", a = crate, b = ball })
    assert_holds(240, 0.002)
    rig.below(world.energy(), 0.01, "the energy")
  end)
end

function tests.a_drum_keeps_its_crates_and_its_speed()
  for _, side in ipairs({ 10, 20 }) do
    stacks("tumbler", side)
    test.step(300)
    local drum = world.bodies()[1]
    test.near(drum.spin, math.rad(25), 1e-3)
    for _, body in ipairs(world.bodies()) do
      local x, y = drum:to_local(body.x, body.y)
      rig.below(math.max(math.abs(x), math.abs(y)), 9.5, "the distance from the middle")
    end
  end
end

local function assert_drum_of_slabs_turns(join)
  rig.pull(G)
  local drum
  for i = 1, 4 do
    local angle = i * math.pi / 2
    local spec = { x = 5 * math.cos(angle), y = 5 * math.sin(angle), angle = angle, mass = 1000 }
    spec.length, spec.width, spec.group, spec.ignores = 1, 10, "drum", "drum"
    local slab = world.spawn(spec)
    local pivot = { kind = "hinge", a = slab, x = 0, y = 0, speed = 0.5, torque = 1e8 }
    if drum then
      join(slab, drum)
    else
      world.add_joint(pivot)
    end
    drum = drum or slab
  end
  for i = 0, 143 do
    local spec = { x = 0.4 * (i % 12) - 2, y = 0.4 * math.floor(i / 12) - 2, mass = 0.0625 }
    spec.length, spec.width, spec.responses = 0.25, 0.25, rig.rough(0.6)
    world.spawn(spec)
  end
  assert_holds(300, 0.002)
  test.near(drum.spin, 0.5, 1e-3)
  for _, body in ipairs(world.bodies()) do
    rig.below(
      math.sqrt(body.x ^ 2 + body.y ^ 2),
      4.5 * math.sqrt(2),
      "the distance from the middle"
    )
  end
end

function tests.a_drum_of_welded_slabs_does_so_too()
  assert_drum_of_slabs_turns(function(a, b)
    world.add_joint({ kind = "weld", a = a, b = b })
  end)
end

function tests.so_does_one_whose_slabs_are_pinned_twice()
  assert_drum_of_slabs_turns(function(a, b)
    world.add_joint({ kind = "hinge", a = a, b = b, x = a.x, y = a.y })
    world.add_joint({ kind = "hinge", a = a, b = b, x = b.x, y = b.y })
  end)
end

function tests.a_plunger_gives_a_ball_the_work_of_its_whole_stroke()
  rig.sweep(test, { 0.3, 0.5, 0.8, 1, 1.2, 1.5, 2 }, function(stroke)
    local plunger = world.spawn({ length = 1, width = 1, responses = rig.rough(0) })
    local ball = world.spawn({ x = 1, responses = rig.rough(0) })
    world.add_joint({
      kind = "slider",
      a = plunger,
      min = 0,
      max = stroke,
      speed = 100,
      force = 600,
    })
    test.step(20)
    local speed = math.sqrt(2 * 600 * stroke / (plunger.mass + ball.mass))
    test.near(ball.vx, speed, 0.05 * speed)
  end)
end

function tests.a_busy_corner_changes_nothing_elsewhere()
  local ends = {}
  for _, crates in ipairs({ 0, 300 }) do
    stacks("crossing", 20)
    local car = world.bodies()[1]
    world.add_wall({ points = { 100, 20, 100, 0, 112, 0, 112, 20 } })
    for i = 0, crates - 1 do
      rig.crate(101 + 1.1 * (i % 10), 1 + 0.11 * i, 0.6)
    end
    test.step(90)
    table.insert(ends, { car.x, car.y, car.angle })
  end
  test.equal(ends[1], ends[2])
end

function tests.a_ball_rebounds_alike_from_a_column_of_any_height()
  rig.sweep(test, { 5, 32, 33, 60 }, function(height)
    rig.side_view()
    for i = 1, height do
      world.spawn({ y = i - 0.5, length = 1 })
    end
    test.step(30)
    local ball = world.spawn({ y = height + 2.5 })
    test.step(60)
    test.near(ball.vy ^ 2 / 2 + G * (ball.y - height - 0.5), 2 * G, 0.01 * G)
    assert(ball.vy > 0)
  end)
end

function tests.a_house_of_cards_stands()
  rig.sweep(test, { 1, 2, 3, 4, 5 }, function(storeys)
    rig.side_view()
    local function card(x, y, degrees)
      local spec = { x = x, y = y, length = 0.002, width = 0.4, angle = math.rad(degrees) }
      spec.mass, spec.responses = 0.0008, rig.rough(0.7)
      return world.spawn(spec)
    end
    local top
    for storey = 0, storeys - 1 do
      for i = 1, storeys - storey do
        local x, y = 0.175 * storey + 0.35 * i, 0.18 + 0.37 * storey
        if i < storeys - storey then
          card(x + 0.25, y + 0.185, 90)
        end
        card(x, y, -25)
        top = card(x + 0.175, y, 25)
      end
    end
    test.step(300)
    test.near(top.y, 0.181 + 0.365 * (storeys - 1), 0.01)
  end)
end

function tests.no_ball_is_pressed_out_of_a_pen_of_immovable_bodies()
  rig.sweep(test, { 8, 11 }, function(across)
    for _, ends in ipairs({ { -4, -4, 4, -4 }, { 4, -4, 4, 4 }, { 4, 4, -4, 4 }, { -4, 4, -4, -4 } }) do
      world.spawn({ points = ends, radius = 0.5, mass = math.huge, responses = rig.rough(0.6) })
    end
    local balls = {}
    for i = 0, across * across - 1 do
      local x, y = 6 * (i % across) / (across - 1), 6 * math.floor(i / across) / (across - 1)
      balls[i + 1] = world.spawn({ x = x - 3, y = y - 3, responses = rig.rough(0.6) })
    end
    test.step(120)
    for _, ball in ipairs(balls) do
      rig.below(math.max(math.abs(ball.x), math.abs(ball.y)), 3.001, "the distance from the middle")
    end
  end)
end

return tests
