local tests = {}

local EXACT = 1e-9

-- A ball of mass 1 that meets the target at `speed`, head on, after a quarter of a second.
local function shoot(speed, target)
  local shot =
    world.spawn({ name = "shot", x = -1 - speed / 4, vx = speed, radius = 0.5, mass = 1 })
  target.radius, target.mass = 0.5, target.mass or 1
  return shot, world.spawn(target)
end

function tests.deflect_turns_away_from_the_wall_and_keeps_the_speed()
  world.add_wall({ x1 = -50, y1 = 0, x2 = 50, y2 = 0 })
  local responses = { "elastic", { "deflect", angle = 0.3 } }
  local above = world.spawn({ y = 2, vx = 4, vy = -3, responses = responses })
  local below = world.spawn({ y = -2, vx = 4, vy = 3, responses = responses })
  test.step(60)
  local heading = math.atan2(3, 4) + 0.3
  test.near(above.vx, 5 * math.cos(heading), EXACT)
  test.near(above.vy, 5 * math.sin(heading), EXACT)
  test.near(below.vy, -5 * math.sin(heading), EXACT)
end

function tests.damage_follows_the_change_of_speed()
  local damage = { "damage", harmless = 2, toughness = 40 }
  local _, target = shoot(20, { mass = 3, responses = { "elastic", damage } })
  test.step(30)
  test.near(target.data.damage, (2 * 20 / (1 + 3) - 2) / 40, EXACT)
end

function tests.a_nudge_does_no_damage()
  local _, target = shoot(1, { responses = { "damage" } })
  test.step(30)
  test.equal(target.data.damage, 0)
end

function tests.damage_stops_at_a_wreck()
  local _, target = shoot(500, { responses = { "damage" } })
  test.step(30)
  test.equal(target.data.damage, 1)
end

function tests.a_blast_throws_neighbours_less_the_further_they_are()
  local _, bomb = shoot(4, { responses = { { "explode", radius = 10, speed = 20, lift = 0.5 } } })
  local near, far = world.spawn({ y = 2, mass = 100 }), world.spawn({ y = -8 })
  local safe, fixed = world.spawn({ x = 11 }), world.spawn({ x = 3, mass = math.huge })
  test.step(20)
  test.equal(bomb.valid, false)
  test.near(near.vy, 16, EXACT)
  test.near(near.vz, 8, EXACT)
  test.near(far.vy, -4, EXACT)
  test.equal(safe.vx, 0)
  test.equal(fixed.vx, 0)
end

function tests.a_blast_is_shown_and_then_forgotten()
  shoot(4, { responses = { "explode" } })
  test.step(20)
  test.equal(world.data.effects[1].kind, "blast")
  test.step(90)
  test.equal(#world.data.effects, 0)
end

function tests.a_soft_hit_does_not_set_off_a_bomb()
  local _, bomb = shoot(4, { responses = { { "explode", trigger = 5 } } })
  test.step(30)
  test.near(bomb.vx, 4, EXACT)
end

function tests.score_counts_only_the_body_it_is_told_to()
  local responses = {
    { "score", points = 5 },
    { "score", points = 20, by = "shot" },
    { "score", points = 100, by = "nobody" },
  }
  shoot(4, { responses = responses })
  test.step(30)
  test.equal(world.data.score, 25)
end

function tests.game_over_ends_the_game_with_its_reason()
  shoot(4, { responses = { { "game_over", reason = "ouch" } } })
  test.step(10)
  test.equal(world.finished, nil)
  test.step(10)
  test.equal(world.finished, "ouch")
end

function tests.game_over_lets_soft_hits_and_other_bodies_pass()
  shoot(4, { responses = { { "game_over", trigger = 5 }, { "game_over", by = "player" } } })
  test.step(30)
  test.equal(world.finished, nil)
end

function tests.a_wall_knows_which_body_hit_it()
  local responses = { { "score", by = "player" }, { "game_over", by = "player" } }
  world.add_wall({ x1 = 2, y1 = -9, x2 = 2, y2 = 9, responses = responses })
  world.spawn({ name = "ball", y = 3, vx = 6 })
  world.spawn({ name = "player", vx = 2, responses = { { "score", by = "player", points = 50 } } })
  test.step(30)
  test.equal({ world.data.score, world.finished }, {})
  test.step(30)
  test.equal({ world.data.score, world.finished }, { 1, "crashed" })
end

return tests
