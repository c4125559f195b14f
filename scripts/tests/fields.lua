local tests = {}

local EXACT = 1e-9

function tests.gravity_gives_the_exact_parabola()
  world.add_field("gravity")
  local ball = world.spawn({ z = 20, vx = 3, vz = 4 })
  test.step(90)
  test.near(ball.z, 20 + 4 * 1.5 - 9.81 * 1.5 ^ 2 / 2, EXACT)
  test.near(ball.x, 3 * 1.5, EXACT)
end

function tests.gravity_can_tilt_the_table_and_lift_a_ball_off_it()
  world.add_field({ "gravity", strength = -2, x = 3, y = -4 })
  local ball = world.spawn({})
  test.step(60)
  test.near(ball.x, 3 / 2, EXACT)
  test.near(ball.y, -4 / 2, EXACT)
  test.near(ball.z, 2 / 2, EXACT)
end

function tests.changing_gravity_bends_a_flight_already_begun()
  world.add_field("gravity")
  local ball = world.spawn({ z = 50 })
  test.step(60)
  world.set("gravity.strength", 2)
  test.step(60)
  test.near(ball.vz, -9.81 - 2, EXACT)
end

function tests.drag_takes_the_same_share_each_tick()
  local ball = world.spawn({ vx = 6, vy = -8, fields = { { "drag", rate = 2 } } })
  test.step(30)
  test.near(ball.vx, 6 * (1 - 2 / 60) ^ 30, EXACT)
  test.near(ball.vy, -8 * (1 - 2 / 60) ^ 30, EXACT)
end

function tests.rolling_stops_a_ball_dead_where_it_should()
  for lane, speed in ipairs({ 0.01, 0.7, 3, 5.55 }) do
    local y = 100 * lane
    local ball = world.spawn({ y = y, vx = 0.6 * speed, vy = 0.8 * speed, fields = { "rolling" } })
    test.step(math.ceil(60 * speed) + 1)
    test.equal(ball.vx, 0)
    test.equal(ball.vy, 0)
    local x = ball.x
    test.near(x / 0.6, speed ^ 2 / 2, speed * world.dt)
    test.step(30)
    test.equal(ball.x, x)
  end
end

function tests.rolling_leaves_a_flying_ball_alone()
  local ball = world.spawn({ z = 1, vx = 2, fields = { "rolling" } })
  test.step(30)
  test.equal(ball.vx, 2)
end

function tests.the_gusts_of_the_wind_cancel_over_a_period()
  world.add_field({ "wind", strength = 3, direction = math.pi / 2, gust = 2, period = 2 })
  local ball = world.spawn({})
  test.step(60)
  test.near(ball.vy, 3 + 2 * 2 / math.pi, 1e-3)
  test.step(60)
  test.near(ball.vy, 3 * 2, EXACT)
  test.near(ball.vx, 0, EXACT)
end

function tests.the_attractor_pulls_as_a_planet_does()
  world.add_field({ "attractor", x = 1, strength = 12, radius = 4, reach = 20 })
  local balls = {}
  for _, distance in ipairs({ 0, 2, 4, 8, 21 }) do
    balls[distance] = world.spawn({ x = 1 + distance, radius = 0.1 })
  end
  test.step(1)
  for distance, pull in pairs({ [0] = 0, [2] = 6, [4] = 12, [8] = 3, [21] = 0 }) do
    test.near(balls[distance].vx, -pull * world.dt, EXACT)
  end
end

return tests
