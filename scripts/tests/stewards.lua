local tests = {}

-- Two cars with no drivers, on harbour's long straight. That runs along +x, with walls at y = ±8.
local function two_cars(a, b)
  local values = { ["race.opponents"] = 1, ["race.balls"] = 0, ["race.pads"] = 0 }
  values["race.countdown"], values["race.stewards"], values["race.laps"] = 0, "always", 1
  test.scene("race", values)
  test.step(2)
  local bodies = { world.data.cars[1].body, world.data.cars[2].body }
  for i, spec in ipairs({ a, b }) do
    local body, data = bodies[i], bodies[i].data
    body:set({ controller = false, vx = 0, vy = 0, angle = 0, spin = 0 })
    body:set(spec)
    data.distance, data.offset = world.track.locate(body.x, body.y)
    data.progress, data.earlier_offset = world.track.gap(0, data.distance), nil
  end
  return bodies[1], bodies[2]
end

local function penalty(body)
  return body.data.penalty or 0
end

function tests.a_hit_on_a_wall_costs_by_the_push()
  local car, other = two_cars({ x = -100, y = 5, vy = 4 }, { x = -150, y = 0, vx = 10 })
  test.step(60)
  test.equal({ car.data.wall_hits, penalty(other) }, { 1, 0 })
  test.near(penalty(car), 1.5 * (4 - car.vy) / 12, 0.01)
end

function tests.leaning_on_a_wall_costs_too_though_it_is_no_hit()
  local car = two_cars({ x = -100, y = 5 }, { x = -150, y = 0 })
  car:set({ fields = { { "gravity", y = 3, strength = 0 } } })
  test.step(240)
  local hits, before = car.data.wall_hits, penalty(car)
  test.step(120)
  test.equal(car.data.wall_hits, hits)
  test.near(penalty(car) - before, 1.5 * 3 * 2 / 12, 0.01)
end

function tests.only_the_car_that_causes_a_contact_pays_for_it()
  for name, pair in pairs({
    from_behind = { { x = -150, y = 0, vx = 25 }, { x = -140, y = 0, vx = 20 } },
    sideswipe = { { x = -150, y = -3, vx = 20, vy = 2 }, { x = -149, y = 0, vx = 20 } },
    wrong_way = { { x = -120, y = 0, vx = -3 }, { x = -150, y = 0, vx = 20 } },
    cutting_in = { { x = -138, y = -4, vx = 15, vy = 3.5 }, { x = -150, y = 0, vx = 22 } },
  }) do
    local offender, victim = two_cars(pair[1], pair[2])
    test.step(100)
    assert(victim.data.car_hits > 0 and penalty(offender) > 0.1, name)
    assert(penalty(victim) == 0, name)
  end
end

function tests.a_car_that_backs_into_a_parked_one_pays_and_the_incident_names_both()
  local offender, parked = two_cars({ x = -144, y = 0, vx = -1 }, { x = -150, y = 0 })
  test.step(240)
  assert(penalty(offender) > 0 and penalty(parked) == 0)
  local incident = offender.data.incidents[1]
  test.near(incident.time, (6 - offender.length) / 1, 0.1)
  test.equal(incident.other, parked.data.name)
end

function tests.with_crash_set_a_contact_ends_only_the_race_of_the_car_that_caused_it()
  local offender, victim = two_cars({ x = -150, y = 0, vx = 25 }, { x = -140, y = 0, vx = 20 })
  world.set("stewards.crash", true)
  test.step(100)
  assert(offender.data.retired and not victim.data.retired)
end

function tests.a_car_that_is_pushed_into_a_wall_is_excused()
  local offender, victim = two_cars(
    { x = -150, y = 0, vx = 20, vy = 8 },
    { x = -150, y = 4, vx = 20 }
  )
  test.step(120)
  assert(victim.data.wall_hits > 0)
  test.equal(penalty(victim), 0)
  assert(penalty(offender) > 5)
end

function tests.the_penalty_is_in_the_time_and_decides_the_order()
  local first, second = two_cars({ x = -10, y = 0, vx = 20 }, { x = -30, y = 0, vx = 20 })
  local a, b = first.data, second.data
  a.progress, b.progress = a.progress + world.track.length, b.progress + world.track.length
  a.penalty = 3
  test.step(120)
  test.near(a.finished, a.laps[1] + 3)
  test.equal({ a.position, b.position, world.finished }, { 2, 1, "finished" })
end

function tests.a_finished_car_is_neither_hit_nor_seen()
  local winner, other = two_cars({ x = -1, y = 0, vx = 5 }, { x = -40, y = 0, vx = 30 })
  local racer = winner.data
  racer.progress = racer.progress + world.track.length
  test.step(30)
  assert(racer.finished)
  test.equal(world.near(0, 0, 100), { other })
  test.step(90)
  test.equal({ other.vx, other.data.car_hits }, { 30, 0 })
end

return tests
