local tests = {}

-- The player's car alone on the track, with nobody driving unless the test says so.
local function alone(values)
  local all = { ["race.opponents"] = 0, ["race.balls"] = 0, ["race.pads"] = 0 }
  all["race.countdown"], all["race.player"] = 0, "parked"
  for name, value in pairs(values or {}) do
    all[name] = value
  end
  test.scene("race", all)
  test.step()
  return world.find("player")
end

-- Carries a car along the centre line, a stride each tick.
local function carry(car, from, to, stride)
  for distance = from + stride, to, stride do
    local x, y, heading = world.track.sample(distance)
    car:set({ x = x, y = y, angle = heading })
    test.step()
  end
end

function tests.nobody_moves_before_the_lights_go_green()
  test.scene("race", { ["race.opponents"] = 1, ["race.countdown"] = 1 })
  local rival = world.data.cars[1].body
  local x, y = rival.x, rival.y
  test.step(60)
  test.equal({ rival.x, rival.y, rival.vx }, { x, y, 0 })
  test.step(30)
  assert(rival.x > x + 0.5)
end

function tests.a_lap_is_timed_within_its_tick()
  local car = alone()
  local from, began, length = car.data.progress, world.time, world.track.length
  carry(car, from, length + 7, 7)
  test.equal(#car.data.laps, 1)
  test.near(began, world.data.start)
  test.near(car.data.laps[1], (length - from) / (7 * 60), 1e-6)
end

function tests.reversing_over_the_line_and_crossing_it_again_is_no_lap()
  local car = alone()
  for _ = 1, 3 do
    carry(car, -5, 20, 5)
    carry(car, 20, -5, -5)
  end
  test.equal(#car.data.laps, 0)
  carry(car, -5, world.track.length + 20, 5)
  carry(car, 20, -20, -5)
  carry(car, -20, 20, 5)
  test.equal(#car.data.laps, 1)
end

function tests.jumping_the_infield_gains_nothing_and_the_car_is_put_back()
  for _, share in ipairs({ 0.1, 0.45, 0.8 }) do
    local car = alone()
    carry(car, -5, 30, 5)
    local x, y = world.track.point(share * world.track.length)
    car:set({ x = x, y = y })
    test.step(70)
    test.near(car.data.progress, 30, 1e-6)
    test.near((world.track.locate(car.x, car.y)), 30, 1e-6)
  end
end

function tests.the_race_ends_when_the_last_lap_does()
  local car = alone({ ["race.laps"] = 2 })
  carry(car, -5, 2 * world.track.length - 5, 10)
  test.equal(world.finished, nil)
  carry(car, -10, 10, 10)
  test.equal(world.finished, "finished")
  test.near(car.data.finished, car.data.laps[1] + car.data.laps[2])
end

function tests.hard_knocks_wreck_the_player_and_end_the_race()
  local car = alone({ ["race.player"] = "mouse" })
  for knock = 1, 4 do
    test.equal(world.finished, nil)
    car:set({ x = 0, y = 0, angle = 0, spin = 0, vx = 0, vy = 60 })
    test.step(20)
    assert(car.data.wall_hits >= knock)
  end
  test.equal(world.finished, "wrecked")
end

function tests.the_hull_is_a_parameter_and_small_tracks_get_small_cars()
  test.equal(alone({ ["race.hull"] = "sphere" }).hull, "sphere")
  local car = alone({ ["race.hull"] = "box" })
  test.equal(
    { car.length, car.width, car.mass, car.grip, car.top_speed },
    { 4.5, 1.9, 750, 12, 70 }
  )
  car = alone({ ["race.scale"] = 0.25 })
  test.equal({ car.length, car.grip, car.top_speed }, { 4.5 / 4, 12, 70 / 2 })
end

function tests.limits_can_be_tuned_during_a_race()
  local car = alone()
  world.set("race.grip", 20)
  test.step()
  test.equal(car.grip, 20)
end

function tests.an_arrow_key_takes_the_wheel_and_a_click_gives_it_back()
  local car = alone({ ["race.player"] = "mouse" })
  test.down("up")
  test.step(30)
  test.equal(car.controller, "keyboard")
  assert(car.vx > 5)
  test.down("mouse1")
  test.step()
  test.equal(car.controller, "mouse")
end

return tests
