local net = require("lib/net")
local particles = require("lib/particles")
local sequence = require("lib/sequence")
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

function tests.a_sequence_loops_without_drift()
  local count = 0
  local steps = sequence.new():wait(0.025):run(function()
    count = count + 1
  end)
  steps:loop()
  for _ = 1, 600 do
    steps:update(1 / 60)
  end
  test.equal(count, 10 / 0.025)
end

function tests.a_sequence_waits_for_a_condition_and_then_glides_to_its_end()
  local open, shares = false, {}
  local steps = sequence.new():wait_until(function()
    return open
  end)
  steps:over(1, function(share)
    table.insert(shares, share)
  end)
  steps:update(5)
  open = true
  for _ = 1, 5 do
    steps:update(0.5)
  end
  test.equal({ shares, steps:done() }, { { 0, 0.5, 1 }, true })
end

function tests.a_loop_that_takes_no_time_plays_once_an_update_until_it_is_stopped()
  local count, steps = 0, sequence.new()
  steps:loop():run(function()
    count = count + 1
    if count == 3 then
      steps:stop()
    end
  end)
  for update = 1, 5 do
    steps:update(1)
    test.equal(count, math.min(update, 3))
  end
  assert(steps:done() and not pcall(steps.wait, steps, -1))
end

function tests.a_network_gives_what_its_layers_say()
  local hidden = { weights = { { 1, 2 }, { -3, 1 } }, biases = { 0.5, 0 }, activation = "relu" }
  local last = { weights = { { 0.1, 9 }, { 1, 0 } }, biases = { 0, -3 }, activation = "tanh" }
  local policy = { version = 1, layers = { hidden, last } }
  test.equal(net.run(policy, { 1, 1 }), { math.tanh(0.1 * 3.5), math.tanh(0.5) })
  policy.choose = true
  test.equal(net.run(policy, { 1, 1 }), 1)
  assert(not pcall(net.run, policy, { 1 }))
end

return tests
