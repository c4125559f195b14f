local tests = {}

local function bird(x, y, vx, vy)
  return world.spawn({
    x = x,
    y = y,
    vx = vx,
    vy = vy,
    radius = 0.2,
    controller = "bird",
    grip = 30,
  })
end

function tests.neighbours_come_to_fly_the_same_way()
  local a, b = bird(0, 1, 12, 3), bird(0, -1, 12, -3)
  test.step(90)
  assert(a.vx * b.vx + a.vy * b.vy > 0.99 * 12 ^ 2)
end

function tests.a_bird_turns_from_the_hawk()
  world.spawn({ name = "hawk", x = 12, y = 1 })
  local prey = bird(0, 0, 12, 0)
  test.step(90)
  assert(prey.vx < 0 or prey.y < -5)
end

function tests.the_flock_stays_near_its_roost()
  test.scene("flock", { ["flock.count"] = 100 })
  test.step(900)
  test.equal(#world.near(0, 0, 130), 101)
end

return tests
