local aim = require("lib/snooker/aim")
local billiards = require("lib/billiards")
local layout = require("lib/snooker/table")
local referee = require("lib/snooker/referee")

local tests = {}

local RADIUS = layout.BALL_RADIUS
-- The friction between balls turns the one that is hit by at most this angle.
local MOST_THROW = math.atan(0.05)

local function ball(name)
  return assert(world.find(name), name)
end

local function wait_for_rest()
  for _ = 1, 60 do
    test.step(30)
    if world.energy() == 0 then
      return test.step(2)
    end
  end
  error("the balls never stopped")
end

local function strike(x, y, backswing_ticks)
  test.mouse(0, 0, x, y)
  test.down("mouse1")
  test.step(backswing_ticks)
  test.up("mouse1")
  test.step(2)
  wait_for_rest()
end

local function frame_with(changes)
  local frame = referee.new_frame()
  for key, value in pairs(changes) do
    frame[key] = value
  end
  return frame
end

function tests.a_second_frame_comes_to_rest_as_the_first_does()
  test.scene("snooker")
  for _ = 1, 2 do
    local white, pink = ball("cue"), ball("pink")
    white:set({ x = pink.x - 0.3, y = pink.y + RADIUS })
    billiards.strike(white, 2, 0)
    wait_for_rest()
    assert(billiards.is_still(white) and billiards.is_still(pink))
    -- The next frame starts while a ball is moving.
    billiards.strike(white, 2, 0, 0.5)
    test.step(2)
    world.load("snooker")
    test.step(2)
    assert(billiards.is_still(ball("cue")))
  end
end

function tests.a_maximum_break_is_147()
  local frame = referee.new_frame()
  for _ = 1, 15 do
    referee.judge(frame, "red", { "red" })
    referee.judge(frame, "black", { "black" })
    assert(referee.in_play(frame, "black") and referee.in_play(frame, "yellow"))
  end
  for _, colour in ipairs(referee.COLOURS) do
    test.equal(frame.on, colour)
    referee.judge(frame, colour, { colour })
    assert(not referee.in_play(frame, colour))
  end
  test.equal(frame.scores[1], 147)
  test.equal(frame.winner, 1)
end

function tests.a_foul_costs_four_or_the_highest_ball_concerned()
  for _, case in ipairs({
    { on = "red", potted = {}, cost = 4 },
    { on = "red", first = "yellow", potted = {}, cost = 4 },
    { on = "red", first = "pink", potted = { "red" }, cost = 6 },
    { on = "red", first = "red", potted = { "red", "cue" }, cost = 4 },
    { on = "red", first = "red", potted = { "red", "black" }, cost = 7 },
    { on = "colour", first = "red", potted = {}, cost = 4 },
    { on = "colour", first = "blue", potted = { "cue" }, cost = 5 },
    { on = "colour", first = "green", potted = { "pink" }, cost = 6 },
    { on = "pink", potted = {}, cost = 6 },
  }) do
    local frame = frame_with({ on = case.on })
    referee.judge(frame, case.first, case.potted)
    test.equal(frame.scores[1], 0)
    test.equal(frame.scores[2], case.cost)
    test.equal(frame.player, 2)
    test.equal(frame.on, case.on == "pink" and "pink" or "red")
  end
end

function tests.two_reds_at_once_score_two()
  local frame = referee.new_frame()
  referee.judge(frame, "red", { "red", "red" })
  test.equal(frame.scores[1], 2)
  test.equal(frame.reds, 13)
  test.equal(frame.player, 1)
end

function tests.a_level_frame_is_settled_on_a_respotted_black()
  local frame = frame_with({ on = "black", reds = 0, scores = { 50, 57 } })
  referee.judge(frame, "black", { "black" })
  assert(not frame.winner and frame.in_hand and referee.in_play(frame, "black"))
  referee.judge(frame, nil, {})
  assert(frame.winner)
  test.equal(math.max(frame.scores[1], frame.scores[2]), 64)
end

function tests.a_hard_break_scatters_the_reds_and_loses_no_ball()
  test.scene("snooker")
  test.equal(#world.bodies(), 22)
  strike(layout.spots.pink[1] + 0.2, -0.11, 90)
  test.equal(world.data.first_contact, "red")
  test.equal(#world.bodies(), 7 + world.data.frame.reds)
  assert(#world.near(layout.spots.pink[1] + 0.18, 0, 0.15) < 14)
  for _, body in ipairs(world.bodies()) do
    assert(math.abs(body.x) < layout.HALF_LENGTH + RADIUS)
    assert(math.abs(body.y) < layout.HALF_WIDTH + RADIUS)
  end
end

function tests.a_straight_red_drops_in_every_pocket()
  for _, pocket in ipairs(layout.pockets) do
    test.scene("snooker")
    local dx, dy = math.sign(pocket[1]), math.sign(pocket[2])
    ball("red"):set({ x = pocket[1] - 0.25 * dx, y = pocket[2] - 0.25 * dy })
    ball("cue"):set({ x = pocket[1] - 0.45 * dx, y = pocket[2] - 0.45 * dy })
    strike(pocket[1], pocket[2], 40)
    test.equal(world.data.frame.scores[1], 1)
    test.equal(world.data.frame.on, "colour")
  end
end

function tests.a_ball_along_the_cushion_passes_the_middle_pocket_and_finds_the_corner()
  layout.build()
  local runner = world.spawn({ x = -1, y = layout.HALF_WIDTH - RADIUS, vx = 2, radius = RADIUS })
  test.step(60)
  test.near(runner.x, 1, 1e-6)
  test.step(40)
  test.equal(runner.valid, false)
end

function tests.no_shot_gets_a_ball_off_the_table()
  layout.build()
  for shot = 1, 150 do
    local pocket = layout.pockets[shot % 6 + 1]
    local x, y = 3 * (math.random() - 0.5), 1.6 * (math.random() - 0.5)
    local dx, dy =
      pocket[1] + 0.15 * (math.random() - 0.5) - x, pocket[2] + 0.15 * (math.random() - 0.5) - y
    local runner = world.spawn({ x = x, y = y, vx = 6 * dx, vy = 6 * dy, radius = RADIUS })
    test.step(20)
    if runner.valid then
      assert(
        math.abs(runner.x) < layout.HALF_LENGTH + 0.05
          and math.abs(runner.y) < layout.HALF_WIDTH + 0.05
      )
      runner:remove()
    end
  end
end

function tests.a_colour_potted_in_a_foul_returns_to_its_spot()
  test.scene("snooker")
  ball("cue"):set({ x = 0, y = -0.3 })
  strike(0, 1, 55)
  test.equal(world.data.frame.scores[2], 5)
  test.equal(world.data.potted[1], "blue")
  test.equal(ball("blue").y, 0)
end

function tests.after_an_in_off_the_white_can_be_placed_only_in_the_d()
  test.scene("snooker")
  ball("cue"):set({ x = 0, y = 0.5 })
  strike(0, 1, 40)
  assert(world.data.frame.in_hand)
  test.tap("enter")
  local cue = ball("cue")
  test.mouse(0, 0, cue.x, cue.y)
  test.down("mouse1")
  test.step(1)
  test.mouse(0, 0, -5, 0)
  test.step(1)
  test.near(cue.x, layout.BAULK - layout.D_RADIUS, 1e-9)
end

function tests.after_a_foul_the_other_player_may_hand_the_table_back()
  test.scene("snooker")
  strike(-2, 0, 15)
  test.equal({ world.data.frame.scores, world.data.frame.player }, { { 0, 4 }, 2 })
  test.tap("down", "enter")
  test.equal({ world.data.frame.scores, world.data.frame.player }, { { 0, 4 }, 1 })
end

function tests.a_right_click_ends_the_backswing_with_no_shot()
  test.scene("snooker")
  test.mouse(0, 0, 1, 0)
  test.down("mouse1")
  test.step(30)
  test.tap("mouse2")
  test.up("mouse1")
  test.step(5)
  test.equal({ world.energy(), world.data.frame.player }, { 0, 1 })
end

function tests.the_keys_for_spin_make_the_white_follow_or_come_back()
  for key, way in pairs({ w = 1, s = -1 }) do
    test.scene("snooker")
    ball("cue"):set({ x = -0.5, y = -0.8 })
    ball("blue"):set({ x = -0.4, y = -0.8 })
    test.down(key)
    test.step(40)
    test.up(key)
    test.mouse(0, 0, 1, -0.8)
    test.down("mouse1")
    test.step(50)
    test.up("mouse1")
    test.step(40)
    assert(way * ball("cue").vx > 0.2, key)
  end
end

function tests.with_shift_the_aim_turns_a_twentieth_as_far_as_the_mouse()
  test.scene("snooker")
  ball("cue"):set({ x = -1.5, y = 0.6 })
  test.mouse(0, 0, -0.5, 0.6)
  test.step()
  test.down("shift")
  test.mouse(0, 0, -0.5, -0.4)
  test.down("mouse1")
  test.step(20)
  test.up("mouse1")
  test.step(2)
  test.near(math.atan2(ball("cue").vy, ball("cue").vx), -math.pi / 4 / 20)
end

function tests.the_computer_plays_a_short_frame_to_its_end()
  local values = { ["snooker.reds"] = 1, ["snooker.player"] = "normal" }
  values["snooker.opponent"] = "normal"
  test.scene("snooker", values)
  while not world.finished and world.time < 900 do
    test.step(60)
  end
  local scores = world.data.frame.scores
  assert(world.finished and scores[1] + scores[2] >= 1 + 2 + 3 + 4 + 5 + 6 + 7)
end

function tests.the_predicted_line_is_where_the_balls_go()
  for _, angle in ipairs({ 0.03, 0.74, -0.76 }) do
    test.scene("snooker")
    local cue = ball("cue")
    cue:set({ x = -0.6, y = 0 })
    ball("blue"):set({
      x = angle == 0.03 and 0 or 0.9,
      y = angle == 0.03 and 0 or math.sign(angle) * 0.45,
    })
    local forecast = aim.forecast(cue, angle)
    local target = assert(forecast.ball, "the line meets no ball")
    cue:set({ vx = 3 * math.cos(angle), vy = 3 * math.sin(angle) })
    repeat
      test.step(1)
    until world.data.first_contact or world.time > 3
    test.equal(world.data.first_contact, target.name)
    -- Off a cushion the line is only rough, since that depends on the spin.
    if #forecast.path == 4 then
      local way = math.atan2(forecast.ball_way[2], forecast.ball_way[1])
      test.near(math.atan2(target.vy, target.vx), way, MOST_THROW)
    end
  end
end

function tests.a_pause_puts_the_cue_down()
  for _, pause in ipairs({ "escape", "pad1_start" }) do
    test.scene("snooker")
    test.mouse(0, 0, 1, 0)
    test.down("pad1_a")
    test.step(40)
    test.tap(pause)
    test.up("pad1_a")
    test.tap(pause)
    test.equal({ world.paused, world.energy() }, { false, 0 })
  end
end

function tests.the_click_that_ends_a_pause_does_not_move_the_white()
  test.scene("snooker")
  local white = ball("cue")
  local y = white.y
  test.mouse(-0.5, -0.1, white.x, y)
  test.down("mouse1")
  test.tap("escape")
  test.up("mouse1")
  test.step()
  test.mouse(0, 0.05, 0, 0.1)
  test.tap("mouse1")
  test.equal({ world.paused, white.y }, { false, y })
end

function tests.a_pause_as_the_computer_starts_to_think_does_not_spoil_its_shot()
  local function speed_after(...)
    test.scene("snooker", { ["snooker.player"] = "normal", ["snooker.reds"] = 3 })
    test.tap(...)
    while world.energy() == 0 do
      test.step()
    end
    return ball("cue").vx
  end
  test.near(speed_after("escape", "escape"), speed_after("x"))
end

return tests
