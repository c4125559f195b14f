local particles = require("lib/particles")
local tween = require("lib/tween")

local tests = {}

function tests.a_tween_follows_its_curve_and_turns_back_from_where_it_is()
  local number = tween.new(10):to(30, 2, "smooth")
  test.step(30)
  test.near(number:value(), 10 + 20 * (3 / 16 - 2 / 64))
  test.step(30)
  number:to(0, 1, "linear")
  test.step(15)
  test.near(number:value(), 15)
  assert(not number:done())
  test.step(50)
  test.equal({ number:value(), number:done() }, { 0, true })
  test.equal(number:to(7, 0):value(), 7)
end

function tests.every_easing_runs_from_0_to_1_without_a_jump()
  for _, easing in ipairs({ "linear", "in", "out", "smooth", "back", "spring" }) do
    test.near(tween.ease(easing, 1e-6), 0, 1e-4)
    test.near(tween.ease(easing, 1 - 1e-6), 1, 1e-4)
  end
  assert(not pcall(tween.ease, "bouncy", 0.5))
end

function tests.particles_keep_only_the_newest_living_bursts()
  local sparks = particles.new({ life = 1, most = 3 })
  for x = 1, 5 do
    sparks:emit(x, 0)
  end
  test.equal({ #sparks.bursts, sparks.bursts[1].x }, { 3, 3 })
  test.step(61)
  sparks:emit(9, 0)
  test.equal(#sparks.bursts, 1)
  assert(not pcall(particles.new, { colour = "#ffffff" }))
end

return tests
