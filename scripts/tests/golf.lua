local tests = {}

-- The green's friction, times gravity.
local SLOWING = 0.2 * 9.81

local function go_to(hole)
  test.scene("golf")
  world.load("golf", { hole = hole })
  test.step()
  return assert(world.find("ball"))
end

local function wait_for_rest(ball)
  for _ = 1, 200 do
    test.step(6)
    if not ball.valid or ball.vx == 0 and ball.vy == 0 then
      return
    end
  end
  error("the ball never stopped")
end

local function putt(ball, dx, dy)
  test.mouse(0, 0, ball.x + dx, ball.y + dy)
  test.down("mouse1")
  test.step()
  test.up("mouse1")
  wait_for_rest(ball)
end

function tests.a_putt_rolls_as_far_as_friction_says()
  local ball = go_to(1)
  putt(ball, 2, 0)
  test.near(ball.x, -9 + 13 ^ 2 * (2 / 8) / (2 * SLOWING), 0.1)
  test.equal(world.data.strokes, 1)
end

function tests.sand_holds_a_ball_and_lets_it_go_again()
  local ball = go_to(1)
  ball:set({ x = 5.6, y = -1.5, vy = 5 })
  wait_for_rest(ball)
  assert(ball.y < 1)
  putt(ball, 3, 0)
  test.near(ball.ground_friction, 0.2)
end

function tests.the_slope_takes_a_weak_putt_into_the_water_which_costs_a_stroke()
  local ball = go_to(2)
  putt(ball, 2, 0)
  test.equal({ world.data.strokes, ball.x, ball.y }, { 2, -10.5, 0 })
end

function tests.the_windmill_turns_as_one_and_bats_the_ball()
  local ball = go_to(3)
  ball:set({ x = 1.2, y = 1.2 })
  test.step(60)
  local sail = assert(world.find("sail"))
  test.near(sail.spin, 1, 0.01)
  test.near(assert(world.find("cross sail")).angle - sail.angle, math.pi / 2, 0.01)
  assert(ball.x < 1.1)
end

function tests.the_door_is_shut_until_the_button_is_rolled_over()
  local ball = go_to(4)
  ball:set({ x = 1, y = 0.5, vx = 4 })
  wait_for_rest(ball)
  assert(ball.x < 3)
  ball:set({ x = -4.2, y = -1.5, vx = 2 })
  test.step(120)
  ball:set({ x = 1, y = 0.5, vx = 4 })
  wait_for_rest(ball)
  assert(ball.x > 4)
end

function tests.a_fast_ball_runs_over_the_cup()
  local ball = go_to(2)
  ball:set({ x = 9, y = 0.5, vx = 9 })
  test.step(14)
  assert(ball.valid and ball.x > 10.5)
end

function tests.the_caddie_finds_a_putt_that_drops()
  -- Played alone, as a level from the editor is.
  test.scene("golf_dogleg")
  local ball, cup = assert(world.find("ball")), world.pads()[#world.pads()]
  ball:set({ x = cup.x - 2, y = cup.y - 0.3 })
  world.set("caddie.tries", 40)
  test.down("h")
  test.step(8 * 60 - 30)
  test.equal({ ball.valid, world.data.card[1] }, { false, 1 })
end

function tests.the_caddie_drops_its_plan_if_the_player_putts_first()
  test.scene("golf_dogleg")
  world.set("caddie.tries", 4)
  test.tap("h")
  putt(assert(world.find("ball")), 0.3, 0)
  test.step(7 * 60)
  test.equal(world.data.strokes, 1)
end

function tests.the_card_is_carried_round_and_the_best_round_is_kept()
  test.scene("golf")
  for _ = 1, 4 do
    local ball, pads = assert(world.find("ball")), world.pads()
    ball:set({ x = pads[#pads].x - 1, y = pads[#pads].y })
    putt(ball, 0.5, 0)
    test.step(125)
  end
  test.equal({ world.data.card, storage.golf_best }, { { 1, 1, 1, 1 }, 4 })
end

function tests.a_pause_as_the_caddie_is_asked_does_not_spoil_its_putt()
  local function speed_after(...)
    test.scene("golf", { ["caddie.tries"] = 20 })
    test.down("h")
    test.tap(...)
    test.up("h")
    while world.data.strokes == 0 do
      test.step()
    end
    return assert(world.find("ball")).vx
  end
  test.near(speed_after("escape", "escape"), speed_after("x"))
end

return tests
