local rig = require("lib/rig")

local tests = {}

local SHAPES = {
  { points = { 0, 0, 1.5, 0, 0, 1 } },
  { points = { -0.7, 0, 0.7, 0 }, radius = 0.2 },
  { points = { 0, 0.6, 0.6, 0.1, 0.4, -0.5, -0.4, -0.5, -0.6, 0.1 }, radius = 0.1 },
}

local function spawn(shape, changes)
  local body = world.spawn(shape)
  body:set(changes)
  return body
end

function tests.a_square_of_points_moves_as_a_box_does()
  local square = { points = { -1, -1, -1, 1, 1, 1, 1, -1 } }
  rig.sweep(test, { 0, 0.3, 0.785, 2 }, function(angle)
    local ends = {}
    for lane, shape in ipairs({ { length = 2, width = 2 }, square }) do
      local y = 100 * lane
      local body = spawn(shape, { y = y, vx = 4, angle = angle, spin = 0.5 })
      world.spawn({ x = 3, y = y + 0.4 })
      world.add_wall({ x1 = 6, y1 = y - 20, x2 = 6, y2 = y + 20 })
      ends[lane] = body
    end
    test.step(120)
    for _, key in ipairs({ "x", "vx", "vy", "angle", "spin" }) do
      test.near(ends[2][key], ends[1][key], 1e-6)
    end
    assert(ends[1].vx < 3.9)
  end)
end

function tests.the_centre_and_the_inertia_are_those_of_the_solid_outline()
  rig.sweep(test, { { 3, 1.5 }, { 0.2, 7 }, { 1, 1 } }, function(sides)
    local a, b = sides[1], sides[2]
    local wedge =
      world.spawn({ x = 5, angle = math.pi / 2, points = { 0, 0, a, 0, 0, b }, spin = 1 })
    test.near(wedge.x, 5 - b / 3)
    test.near(wedge.y, a / 3)
    test.near(2 * world.energy(), (a ^ 2 + b ^ 2) / 18)
    wedge:remove()

    -- A rectangle, and two half discs whose centres of mass are 4 r / 3 π beyond its ends.
    world.spawn({ points = { 0, 0, a, 0 }, radius = b, spin = 1, mass = 2 })
    local middle, ends = 2 * a * b, math.pi * b ^ 2
    local second = middle * (a ^ 2 + 4 * b ^ 2) / 12
      + ends * (b ^ 2 / 2 + a ^ 2 / 4 + a * 4 * b / (3 * math.pi))
    test.near(world.energy(), second / (middle + ends))
  end)
end

function tests.no_speed_takes_a_polygon_through_a_wall_or_changes_its_energy()
  for _, shape in ipairs(SHAPES) do
    rig.sweep(test, { 3, 80, 2000 }, function(speed)
      world.add_wall({ points = { -5, -5, 5, -5, 5, 5, -5, 5 }, closed = true })
      local body = spawn(shape, { vx = 0.8 * speed, vy = 0.6 * speed, spin = 3, angle = 0.4 })
      local energy = world.energy()
      for _ = 1, 120 do
        test.step()
        rig.below(math.max(math.abs(body.x), math.abs(body.y)), 5, "its reach")
      end
      test.near(world.energy(), energy, 1e-6 * energy)
    end)
  end
end

function tests.polygons_that_collide_keep_their_momentum()
  for _, other in ipairs(SHAPES) do
    rig.sweep(test, SHAPES, function(shape)
      local a = spawn(shape, { x = -3, y = 0.1, vx = 30, spin = 2, mass = 3 })
      local b = spawn(other, { x = 0, y = 0, angle = 1 })
      test.step(30)
      assert(b.vx > 1)
      test.near(3 * a.vx + b.vx, 90)
      test.near(3 * a.vy + b.vy, 0)
    end)
  end
end

function tests.a_dropped_polygon_comes_to_rest_on_the_floor()
  rig.sweep(test, SHAPES, function(shape)
    rig.side_view()
    local body = spawn(shape, { y = 3, angle = 0.3, responses = rig.rough(0.6) })
    test.step(600)
    rig.below(rig.speed(body) + math.abs(body.spin), 1e-6, "its speed")
    local points, lowest = body.points, math.huge
    for i = 1, #points, 2 do
      local y = body.y + points[i] * math.sin(body.angle) + points[i + 1] * math.cos(body.angle)
      lowest = math.min(lowest, y - (shape.radius or 0))
    end
    test.near(lowest, 0, 1e-3)
  end)
end

function tests.a_ray_meets_the_outline()
  rig.sweep(test, { 0.1, 0.5, 0.9 }, function(y)
    world.spawn(SHAPES[1])
    test.near(world.raycast(10, y, math.pi, 20), 10 - 1.5 * (1 - y))
  end)
end

return tests
