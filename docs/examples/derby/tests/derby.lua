local tests = {}

local function car(x, angle, vx)
  return world.spawn({
    x = x,
    vx = vx,
    angle = angle,
    length = 4,
    width = 2,
    height = 1,
    responses = { "elastic", { "damage", harmless = 0, toughness = 100 } },
  })
end

function tests.a_side_takes_twice_the_damage_of_a_nose()
  local rammer, victim = car(0, 0, 10), car(5, math.pi / 2, 0)
  test.step(30)
  test.near(victim.data.damage, 10 / 100, 1e-9)
  test.near(rammer.data.damage, 5 / 100, 1e-9)
end

function tests.a_derby_comes_to_an_end()
  test.scene("derby", { ["derby.driver"] = "rammer", ["derby.rivals"] = 3 })
  test.step(60 * 300)
  assert(world.finished, "nobody has won after five minutes")
  assert(#world.data.running <= 1)
end

function tests.barrels_join_the_sandbox()
  test.scene("sandbox", { ["barrels.every"] = 0.5 })
  test.step(40)
  assert(world.find("barrel"))
end

return tests
