local tests = {}

local EXACT = 1e-9

function tests.a_jump_is_the_same_parabola_for_any_mass_and_hull()
  world.add_field("gravity")
  local bodies = {
    world.spawn({ y = 0, vx = 8, mass = 0.1 }),
    world.spawn({ y = 10, vx = 8, mass = 750, length = 4.5, width = 1.9, height = 1.2 }),
  }
  for _, body in ipairs(bodies) do
    world.add_pad({ script = { "jump", speed = 5 }, x = 2, y = body.y, radius = 1 })
  end
  test.step(30)
  local flight = 0.5 - 1 / 8
  for _, body in ipairs(bodies) do
    test.near(body.z, 5 * flight - 9.81 * flight ^ 2 / 2, EXACT)
  end
  test.step(60)
  assert(bodies[1].grounded and bodies[2].grounded)
end

function tests.a_boost_does_the_same_work_at_any_speed()
  for lane, speed in ipairs({ 10, 30, 60 }) do
    world.add_pad({ script = { "boost", acceleration = 10 }, x = 6, y = 20 * lane, radius = 5 })
    local ball = world.spawn({ y = 20 * lane, vx = speed })
    test.step(90)
    test.near(ball.vx, math.sqrt(speed ^ 2 + 2 * 10 * 10), 0.1)
  end
end

function tests.an_immovable_body_ignores_pads()
  world.add_pad({ script = "jump", x = 2, y = 0, radius = 1 })
  world.add_pad({ script = "boost", x = 5, y = 0, radius = 1 })
  local body = world.spawn({ vx = 8, mass = math.huge })
  test.step(60)
  test.equal(body.vx, 8)
  test.equal(body.z, 0)
end

function tests.a_pocket_lists_what_it_swallows()
  world.add_pad({ script = "pocket", x = 2, y = 0, radius = 0.05 })
  world.spawn({ name = "pink", vx = 120 })
  test.step(2)
  test.equal(#world.bodies(), 0)
  test.equal(table.concat(world.data.potted, " "), "pink")
end

return tests
