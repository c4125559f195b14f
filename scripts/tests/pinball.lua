local level = require("lib/level")

local tests = {}

local function put_ball(x, y, vx, vy)
  local ball = assert(world.find("ball"))
  ball:set({ x = x, y = y, vx = vx or 0, vy = vy or 0, spin = 0 })
  return ball
end

local function plunge(ticks)
  test.down("space")
  test.step(ticks)
  test.up("space")
end

local function highest(ball, ticks)
  local top = ball.y
  for _ = 1, ticks do
    test.step()
    top = math.max(top, ball.y)
  end
  return top
end

function tests.a_longer_pull_is_a_harder_shot_and_the_gate_lets_nothing_back()
  test.scene("pinball")
  test.step(60)
  local ball = assert(world.find("ball"))
  plunge(12)
  local weak = highest(ball, 240)
  assert(weak > 4 and weak < 14 and ball.x > 5, weak)
  plunge(70)
  assert(highest(ball, 70) > 20 and ball.x < 5)
  put_ball(5.5, 16, 0, -10)
  test.step(90)
  assert(not ball.valid or ball.x < 5)
end

function tests.a_full_plunge_comes_down_to_a_flipper()
  for _, pull in ipairs({ 60, 61, 75, 100, 200 }) do
    test.scene("pinball")
    test.step(pull)
    local ball, met = assert(world.find("ball")), false
    plunge(pull)
    while ball.valid and not met do
      local _, below = world.raycast(ball.x, ball.y, -math.pi / 2, 0.6, { ignore = ball })
      met = below ~= nil and below.name:find("flipper") ~= nil
      test.step()
    end
    assert(met, pull)
  end
end

function tests.each_flipper_has_its_own_keys_and_sends_the_ball_up_the_table()
  for key, side in pairs({ left = -1, lshift = -1, d = 1, rshift = 1 }) do
    test.scene("pinball")
    local ball = put_ball(side * 1.1, 3)
    test.step(6)
    test.down(key)
    assert(highest(ball, 50) > 9, key)
    test.near(level.named(world.joints(), "left")[1].position, side < 0 and 1 or 0, 0.01)
    test.near(level.named(world.joints(), "right")[1].position, side > 0 and -1 or 0, 0.01)
    test.up(key)
  end
end

function tests.three_lit_lanes_double_the_points()
  test.scene("pinball")
  for _, lane in ipairs(level.named(world.pads(), "lane")) do
    put_ball(lane.x, lane.y + 0.6, 0, -6)
    test.step(6)
  end
  put_ball(0.3, 11.8, 0, 8)
  test.step(4)
  test.equal(world.data.score, 3 * 250 + 2 * 100)
end

function tests.dropping_every_target_brings_a_second_ball()
  test.scene("pinball")
  for _, target in ipairs(level.named(world.bodies(), "target")) do
    local side = math.sign(target.x)
    put_ball(target.x - 0.73 * side, target.y - 0.33, 9 * side, 4)
    test.step(4)
  end
  test.equal({ world.data.score, #level.named(world.bodies(), "ball") }, { 6 * 500 + 5000, 2 })
end

function tests.the_high_score_outlasts_the_game()
  test.scene("pinball")
  put_ball(0.3, 11.8, 0, 8)
  test.step(4)
  for left = 2, 0, -1 do
    put_ball(0, 1.5)
    test.step(100)
    test.equal(world.data.balls, left)
  end
  test.down("enter")
  test.step(2)
  test.equal({ world.data.balls, world.data.score, storage.pinball_best }, { 3, 0, 100 })
end

function tests.wild_play_never_gets_a_ball_off_the_table_or_stuck()
  test.scene("pinball", { ["pinball.balls"] = 9 })
  local still = 0
  for beat = 1, 600 do
    for key, held in pairs({ left = math.random(2) == 1, right = math.random(2) == 1 }) do
      test[held and "down" or "up"](key)
    end
    test[beat % 12 < 7 and "down" or "up"]("space")
    test.step(10)
    local ball = world.find("ball")
    if ball then
      assert(ball.x > -5 and ball.x < 6 and ball.y > -0.5 and ball.y < 21)
      still = math.abs(ball.vx) + math.abs(ball.vy) < 0.1 and still + 1 or 0
      assert(still < 20, string.format("stuck at %.2f, %.2f", ball.x, ball.y))
    end
  end
  assert(world.data.balls < 9 and world.data.score > 0)
end

local function is_saved()
  test.step(60)
  put_ball(0, 1.5)
  test.step(100)
  return world.data.balls == 3
end

function tests.the_grace_runs_from_the_shot_that_sends_the_ball_out()
  test.scene("pinball")
  plunge(8)
  test.step(8 * 60)
  plunge(70)
  assert(is_saved())
end

function tests.a_plunger_let_go_during_a_pause_starts_the_grace()
  test.scene("pinball")
  test.down("space")
  test.step(70)
  test.tap("escape")
  test.up("space")
  test.step()
  test.tap("escape")
  assert(is_saved())
end

return tests
