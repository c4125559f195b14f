-- `carom test` runs each of these functions in an empty world of its own.

local tests = {}

function tests.a_ball_that_rolls_on_is_thrown_up()
  world.add_pad({ script = { "trampoline", speed = 5 }, x = 3, y = 0, radius = 1 })
  local ball = world.spawn({ x = 0, y = 0, vx = 4, radius = 0.5 })

  test.step(60) -- one second, of which it takes half to reach the pad

  test.near(ball.z, 5 * 0.5, 1e-9) -- this world has no gravity
  test.equal(world.data.jumps, 1)
end

return tests
