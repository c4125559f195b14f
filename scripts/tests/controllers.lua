local tests = {}

local EXACT = 1e-9

function tests.constant_sets_off_the_way_it_faces_as_fast_as_grip_allows()
  local ball =
    world.spawn({ angle = math.pi / 2, controller = { "constant", speed = 9 }, grip = 6 })
  test.step(60)
  test.near(ball.vy, 6, EXACT)
  test.step(60)
  test.near(ball.vy, 9, EXACT)
  test.near(ball.x, 0, EXACT)
end

function tests.constant_is_turned_by_a_wall_and_keeps_its_speed()
  world.add_wall({ x1 = -50, y1 = 2, x2 = 50, y2 = 2 })
  local ball = world.spawn({ vx = 3, vy = 4, controller = { "constant", speed = 5 } })
  test.step(120)
  test.near(ball.vx, 3, EXACT)
  test.near(ball.vy, -4, EXACT)
end

function tests.parked_stops_a_sliding_spinning_box()
  local box = world.spawn({
    length = 2,
    width = 2,
    height = 1,
    vx = 6,
    spin = 3,
    controller = "parked",
    grip = 6,
  })
  test.step(30)
  test.near(box.vx, 3, EXACT)
  test.step(40)
  test.near(world.energy(), 0, EXACT)
end

return tests
