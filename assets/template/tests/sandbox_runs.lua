-- `carom test` runs each of these functions. An error in any script fails the test.

local tests = {}

function tests.the_sandbox_runs_with_this_mod()
  test.scene("sandbox")
  test.step(60)
  test.near(world.time, 1)
end

return tests
