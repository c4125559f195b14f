local best_laps = require("lib/best_laps")
local car = require("lib/car")

local tests = {}

local EMPTY_ROAD = { ["race.balls"] = 0, ["race.pads"] = 0, ["race.countdown"] = 1 }

local function race(options, values)
  test.scene("start", EMPTY_ROAD)
  for name, value in pairs(values or {}) do
    world.set(name, value)
  end
  world.load("race", { options = options })
  test.step(2)
end

function tests.the_keys_choose_a_race_and_the_choice_is_offered_next_time()
  test.scene("start")
  test.tap("enter", "down", "right", "s", "left", "down", "enter", "up", "up", "up", "enter")
  local chosen = { circuit = "summit", difficulty = "hard", players = 2, from_menu = true }
  test.equal({ world.scene, world.track.name, world.data.options }, { "race", "summit", chosen })
  test.scene("start")
  test.tap("enter", "enter")
  test.equal(world.data.options, chosen)
end

function tests.tyres_are_chosen_for_every_car_and_the_player_keeps_an_advantage()
  test.scene("start", EMPTY_ROAD)
  test.tap("enter", "down", "down", "down", "down", "right", "up", "up", "up", "up", "enter")
  test.down("up")
  test.step(90)
  local player, rival = assert(world.find("player")), assert(world.find("Comet"))
  test.equal({ player.vehicle, rival.vehicle }, { "car", "car" })
  test.near(player:gauge("grip"), 1.6 * rival:gauge("grip"))
  assert(car.speed(player) > 5)
end

function tests.the_mouse_steps_a_setting_both_ways_and_presses_a_button()
  test.scene("start")
  test.tap("enter")
  -- The menu runs from x = -0.45 to 0.45, and down from y = 0.4 in rows of 0.125.
  for _, click in ipairs({ { 0.38, "summit" }, { 0.01, "harbour" }, { 0.01, "knot" } }) do
    test.mouse(click[1], 0.21)
    test.tap("mouse1")
    test.equal(world.track.name, click[2])
  end
  test.mouse(0.5, 0.3)
  test.tap("mouse1")
  test.equal(world.scene, "start")
  test.mouse(-0.3, 0.3)
  test.tap("mouse1")
  test.equal(world.scene, "race")
end

function tests.every_game_and_toy_is_offered_and_escape_pauses_it_and_leads_back()
  local offered = { race = { "enter", "enter" }, snooker = { "down", "enter", "enter" } }
  for i, game in ipairs({ "pinball", "football", "golf", "tanks" }) do
    offered[game] = table.create(i + 1, "down")
    table.insert(offered[game], "enter")
  end
  for i, toy in ipairs({ "sandbox", "machines", "cradle", "stacks", "hulls", "gas", "heap" }) do
    offered[toy] = table.move(table.create(i - 1, "down"), 1, i - 1, 4, { "up", "up", "enter" })
    table.insert(offered[toy], "enter")
  end
  for scene, keys in pairs(offered) do
    test.scene("start", { ["gas.count"] = 50, ["heap.count"] = 50 })
    test.tap(table.unpack(keys))
    test.equal(world.scene, scene)
    if scene == "tanks" then
      test.tap("enter")
    end
    test.tap("escape")
    assert(world.paused, scene)
    test.tap("up", "enter")
    test.equal({ world.scene, world.paused }, { "start", false })
  end
end

function tests.two_players_have_their_own_keys_and_the_race_waits_for_both()
  race({ players = 2 }, { ["race.opponents"] = 0 })
  local first, second = assert(world.find("Player 1")), assert(world.find("Player 2"))
  test.down("w")
  test.step(90)
  assert(car.speed(first) > 5 and car.speed(second) == 0)
  test.down("up")
  test.step(30)
  assert(car.speed(second) > 5)
  first.data.finished = 10
  test.step()
  test.equal(world.finished, nil)
  second.data.damage = 1
  test.step(7)
  test.equal(world.finished, "finished")
end

function tests.the_best_lap_is_kept_with_a_ghost_that_goes_the_same_way()
  race({ players = 1 }, { ["race.opponents"] = 0, ["race.laps"] = 9 })
  test.step(60)
  local player, length = assert(world.find("player")), world.track.length
  local distance = player.data.progress
  for lap, stride in ipairs({ 6, 9, 7 }) do
    while #player.data.laps < lap do
      distance = distance + stride
      local x, y = world.track.point(distance)
      player:set({ x = x, y = y })
      test.step()
    end
  end
  local best = assert(best_laps.get())
  test.near(best.time, length / (9 * 60), 0.01)
  local x, y = best_laps.pose(best, 1)
  test.near((world.track.locate(assert(x), y)), 9 * 60, 10)
  test.equal(best_laps.pose(best, best.time + 1), nil)
  race({ players = 1, circuit = "knot" })
  test.equal(best_laps.get(), nil)
end

-- The place after a lap of someone who points the mouse down the middle of the road, and slows for
-- the bends as late as the car allows.
local function place_of_a_crude_driver(difficulty)
  race({ difficulty = difficulty }, { ["race.laps"] = 1 })
  local player, track = assert(world.find("player")), world.track
  while not world.finished and world.time < 90 do
    local at, speed, grip = player.data.distance, 70, 0.9 * player.grip
    for ahead = 0, 160, 5 do
      local _, _, _, curvature = track.sample(at + ahead)
      speed = math.min(speed, math.sqrt(grip / math.abs(curvature) + grip * ahead))
    end
    local x, y = track.point(at + 6 + car.speed(player) / 5)
    local heading = math.atan2(y - player.y, x - player.x)
    speed = math.min(speed, car.speed(player) + 1.5) / 77
    test.mouse(speed * math.cos(heading), speed * math.sin(heading))
    test.step(2)
  end
  test.equal(world.finished, "finished")
  return player.data.position
end

function tests.a_crude_driver_wins_the_easy_race_and_not_the_others()
  test.equal(place_of_a_crude_driver("easy"), 1)
  assert(place_of_a_crude_driver("normal") > 1)
  test.equal(place_of_a_crude_driver("hard"), 6)
end

function tests.spaces_round_the_name_of_a_circuit_do_not_count()
  test.scene("start", { ["start.circuits"] = " knot , harbour" })
  test.equal(world.track.name, "knot")
end

return tests
