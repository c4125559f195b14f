local tests = {}

local function begin(players, values)
  test.scene("tanks", values)
  if players == 2 then
    test.tap("pad1_down")
  end
  test.tap("pad1_a")
  test.step(40)
  return world.data.players[1].tank
end

function tests.two_shells_break_a_brick_wall_and_the_tank_drives_through()
  local tank, map = begin(1), world.data.map
  local column, row = map:to_cell(tank.x, tank.y)
  test.down("a")
  test.step(60)
  test.near(tank.x, column - 2 + tank.radius, 0.02)
  test.down("space")
  test.step(70)
  test.equal({ map:get("walls", column - 2, row), map:get("debris", column - 2, row) }, { nil, 10 })
  assert(tank.x < column - 3)
end

function tests.each_player_has_a_gamepad_and_a_pause_stops_both()
  local first, second = begin(2), world.data.players[2].tank
  local y = first.y
  test.axis("pad2_lefty", 1)
  test.step(10)
  test.tap("pad1_start")
  local paused_at = second.y
  test.step(30)
  assert(first.y == y and second.y == paused_at and paused_at > y + 0.3)
  test.tap("enter")
  assert(second.y > paused_at)
end

function tests.enemies_find_a_player_who_hides_and_the_name_goes_in_the_scores()
  begin(1, { ["tanks.lives"] = 1 })
  world.data.score = 700
  while not world.paused do
    test.step(10)
    assert(world.time < 40, "no enemy came")
  end
  test.step(60)
  test.text("Zoë Ax")
  test.key("backspace")
  test.text("nderson")
  test.tap("enter")
  test.equal(storage.tanks_scores, { { name = "Zoë Anders", score = 700 } })
end

return tests
