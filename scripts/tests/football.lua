local tests = {}

local function kick_off(values)
  test.scene("football", values)
  test.step(91)
  assert(world.data.playing)
  return assert(world.find("ball"))
end

function tests.each_side_has_its_own_keys()
  kick_off()
  test.down("w")
  test.down("down")
  test.step(30)
  test.near(assert(world.find("red captain")).vy, 9)
  test.near(assert(world.find("blue captain")).vy, -9)
end

function tests.a_kick_sends_the_ball_away_from_the_kicker()
  local ball = kick_off()
  assert(world.find("red captain")):set({ x = -8, y = -8, vx = 0, vy = 0 })
  ball:set({ x = -8, y = -6.5 })
  test.down("space")
  test.step()
  test.near(ball.vy, 21, 0.3)
  test.near(ball.vx, 0, 0.3)
end

function tests.a_goal_counts_once_and_the_teams_line_up_again()
  local ball = kick_off()
  ball:set({ x = 17.5, y = 2.5, vx = 25 })
  test.step(160)
  test.equal(world.data.goals, { red = 1, blue = 0 })
  test.equal({ ball.x, ball.y, assert(world.find("blue captain")).x }, { 0, 0, 2 })
  test.step(90)
  assert(world.data.playing)
end

function tests.the_touchline_stops_the_ball_and_not_the_players()
  local ball = kick_off()
  ball:set({ x = 8, y = 9, vy = 30 })
  test.down("w")
  for _ = 1, 120 do
    test.step()
    assert(ball.y < 11)
  end
  test.near(assert(world.find("red captain")).y, 13 - 0.85, 0.01)
end

function tests.a_level_match_goes_on_until_the_next_goal()
  local ball = kick_off({ ["football.length"] = 1 })
  test.step(62)
  test.equal({ world.data.clock, world.data.winner }, { 0 })
  ball:set({ x = -17.8, y = 2.7, vx = -25, vy = 0 })
  test.step(5)
  test.equal(world.data.winner, "blue")
end

function tests.the_computer_scores_by_itself()
  kick_off()
  test.step(120 * 60)
  assert(world.data.goals.red + world.data.goals.blue > 0)
end

return tests
