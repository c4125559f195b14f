local rig = require("lib/rig")

local tests = {}
local G = rig.G

for _, height in ipairs({ 10, 32, 33, 40, 60 }) do
  tests["a_column_of_" .. height .. "_stands_for_three_minutes"] = function()
    rig.side_view()
    local top
    for i = 1, height do
      top = rig.crate(0, i - 0.5, 0.5)
    end
    for _ = 1, 180 do
      test.step(60)
      rig.below(math.abs(top.x), 0.01, "the sway")
    end
    test.near(top.y, height - 0.5, 0.003 * height)
  end
end

local function assert_stands(rows, width_of, gap)
  rig.side_view()
  local starts, top = {}, nil
  for row = 1, rows do
    for i = 1, width_of(row) do
      top = rig.crate((i - width_of(row) / 2) * (1 + gap), (row - 0.5) * (1 + gap), 0.5)
      starts[top] = top.x
    end
  end
  -- Once the gaps have closed it is the other case again.
  test.step(gap == 0 and 3600 or 240)
  for crate, x in pairs(starts) do
    rig.below(math.abs(crate.x - x), 0.05, "the drift")
  end
  test.near(top.y, rows - 0.5, 0.003 * rows)
end

for name, gap in pairs({ touching = 0, with_gaps = 0.01 }) do
  tests["a_block_built_" .. name .. "_stands"] = function()
    assert_stands(20, function()
      return 20
    end, gap)
  end
  tests["a_pyramid_built_" .. name .. "_stands"] = function()
    assert_stands(40, function(row)
      return 41 - row
    end, gap)
  end
end

function tests.a_heavy_box_does_not_sink_into_a_light_one()
  rig.sweep(test, { 100, 1000, 3000 }, function(mass)
    rig.side_view()
    local light, heavy = rig.crate(0, 0.5, 0.5), rig.crate(0, 1.5, 0.5, mass)
    for _ = 1, 300 do
      test.step()
      rig.below(1 - (heavy.y - light.y), 1e-3, "the overlap")
      rig.below(0.5 - light.y, 1e-3, "the overlap with the floor")
    end
  end)
end

local function crate_on_a_slab(friction, slab_spin, crate)
  world.add_field("gravity")
  local rough = rig.rough(friction)
  local slab = { length = 10, width = 10, mass = math.huge, spin = slab_spin, responses = rough }
  crate.length, crate.z, crate.responses = 1, 1, rough
  return world.spawn(slab), world.spawn(crate)
end

function tests.a_crate_spun_on_a_slab_stops_where_it_is()
  rig.sweep(test, { { 0.2, 0 }, { 0.5, 3 }, { 0.9, -2 } }, function(case)
    local friction, x = case[1], case[2]
    local _, crate = crate_on_a_slab(friction, 0, { x = x, spin = 10 })
    test.step(15)
    local want = 0.383 * friction * G
    test.near((10 - crate.spin) / 0.25 / 6, want, 0.02 * want)
    test.step(200)
    test.near(crate.spin, 0, 1e-6)
    test.near(math.abs(crate.x - x) + math.abs(crate.y), 0, 1e-3)
  end)
end

function tests.a_crate_on_a_turning_slab_keeps_its_place()
  rig.sweep(test, { { 0.5, 0 }, { 0.5, 2 }, { -1, 3 } }, function(case)
    local spin, x = case[1], case[2]
    local slab, crate = crate_on_a_slab(0.8, spin, { x = x, vy = spin * x, spin = spin })
    test.step(600)
    local cos, sin = math.cos(slab.angle), math.sin(slab.angle)
    test.near(crate.x * cos + crate.y * sin, x, 0.05)
    test.near(crate.y * cos - crate.x * sin, 0, 0.05)
    test.near(crate.angle, slab.angle, 0.01)
  end)
end

function tests.ground_friction_stops_a_body_at_the_textbook_distance()
  rig.sweep(
    test,
    { { 0.5, 3, G }, { 0.5, 3, G / 2 }, { 0.1, 0.01, G }, { 1.3, 40, G } },
    function(case)
      local friction, speed, gravity = case[1], case[2], case[3]
      world.add_field({ "gravity", strength = gravity })
      local body = world.spawn({ vx = 0.6 * speed, vy = 0.8 * speed, ground_friction = friction })
      test.step(240)
      test.near(body.y / 0.8, speed ^ 2 / (2 * friction * gravity), 1e-6)
      test.equal(rig.speed(body), 0)
    end
  )
end

function tests.a_pull_weaker_than_the_hold_moves_nothing()
  rig.sweep(test, { 0.1, 0.75, 0.999, 1.5 }, function(share)
    world.add_field("gravity")
    rig.pull(2 * share)
    local rough = world.spawn({ length = 1, ground_friction = 2 / G })
    local rolling = world.spawn({ x = 5, fields = { { "rolling", deceleration = 2 } } })
    test.step(120)
    for _, body in ipairs({ rough, rolling }) do
      test.near(body.y, -4 * math.max(share - 1, 0), share < 1 and 0 or 1e-6)
    end
  end)
end

return tests
