local billiards = require("lib/billiards")

local tests = {}

local R, MU, G = 0.02625, 0.2, 9.81
local ELASTIC = { "billiard", restitution = 1, friction = 0 }

local function ball_at(x, y, response)
  return world.spawn({
    x = x,
    y = y,
    radius = R,
    mass = 0.142,
    responses = { response or "billiard" },
  })
end

local function clear()
  for _, body in ipairs(world.bodies()) do
    body:remove()
  end
  test.step()
end

local function rolls(ball)
  return math.abs(ball.data.spin_y * R - ball.vx) + math.abs(ball.data.spin_x * R + ball.vy) < 1e-9
end

local function until_it_rolls(ball)
  local began = world.time
  repeat
    test.step()
  until rolls(ball)
  return world.time - began
end

function tests.struck_through_its_centre_it_slides_and_then_rolls_at_five_sevenths()
  world.add_field({ "cloth", rolling = 0 })
  world.add_field("gravity")
  for _, g in ipairs({ G, 1.62, 25 }) do
    world.set("gravity.strength", g)
    for _, v in ipairs({ 0.5, 2, 7 }) do
      local ball = ball_at(0, 0)
      billiards.strike(ball, v, 0)
      local took, time = until_it_rolls(ball), 2 * v / (7 * MU * g)
      test.near(took, time + world.dt, world.dt / 2 + 1e-9)
      test.near(ball.vx, 5 * v / 7)
      test.near(ball.x - (took - time) * ball.vx, 12 * v ^ 2 / (49 * MU * g), 2e-4)
      clear()
    end
  end
end

function tests.a_ball_that_was_never_struck_slides_too_and_resistance_stops_it()
  world.add_field("cloth")
  local ball = world.spawn({ vx = 0.7, radius = R })
  test.step(600)
  test.equal(ball.vx, 0)
  test.near(ball.x, 12 * 0.7 ^ 2 / (49 * MU * G) + 0.5 ^ 2 / (2 * 0.01 * G), 0.01)
end

function tests.the_height_of_the_cue_gives_the_spin_and_at_two_fifths_it_rolls_at_once()
  world.add_field({ "cloth", rolling = 0 })
  for _, top in ipairs({ -0.5, 0.1, 0.4, 0.6 }) do
    local ball = ball_at(0, 0)
    billiards.strike(ball, 2, math.pi / 2, top)
    test.near(-ball.data.spin_x, 5 * 2 * top * R / (2 * R ^ 2))
    test.step()
    test.equal(rolls(ball), top == 0.4)
    clear()
  end
end

function tests.after_a_full_hit_it_follows_or_comes_back_at_two_sevenths()
  world.add_field({ "cloth", rolling = 0 })
  for _, way in ipairs({ 1, -1 }) do
    local white, red = ball_at(0, 0, ELASTIC), ball_at(2 * R + 1e-4, 0, ELASTIC)
    billiards.strike(white, 3, 0, 0.4 * way)
    test.step()
    test.near(white.vx, 0)
    test.near(red.vx, 3, 0.02)
    until_it_rolls(white)
    test.near(white.vx, way * 2 * 3 / 7, 0.015)
    clear()
  end
end

function tests.a_rolling_half_ball_hit_ends_at_the_natural_angle()
  world.add_field({ "cloth", rolling = 0 })
  for _, speed in ipairs({ 0.5, 4 }) do
    local white = ball_at(0, 0, ELASTIC)
    ball_at(0.2, -R, ELASTIC)
    billiards.strike(white, speed, 0, 0.4)
    test.step(120)
    test.near(math.deg(math.atan2(white.vy, white.vx)), 33.7, 0.05)
    clear()
  end
end

-- Seen from behind a ball that goes along +x, right is -y.
function tests.right_side_goes_right_off_a_cushion_and_throws_a_ball_left()
  world.add_field("cloth")
  local cushion = { "billiard", restitution = 0.8, friction = 0.2 }
  world.add_wall({ x1 = 0.1, y1 = -1, x2 = 0.1, y2 = 1, responses = { cushion } })
  for _, side in ipairs({ 0.5, -0.5 }) do
    local white, other, red = ball_at(0, 0), ball_at(-1, 5), ball_at(-0.9, 5)
    billiards.strike(white, 2, 0, 0, side)
    billiards.strike(other, 2, 0, 0, side)
    test.step(3)
    -- Both slip all through the hit, so the friction is Coulomb's.
    test.near(white.vy / white.vx, math.sign(side) * 0.2 * 1.8 / 0.8, 0.03)
    test.near(red.vy / red.vx, math.sign(side) * 0.05, 0.002)
    assert(math.abs(white.spin) < 2.5 * 0.5 * 2 / R - 10)
    clear()
  end
end

function tests.side_spin_dies_away_steadily_and_any_spin_can_be_set()
  world.add_field({ "cloth", spinning = 0.02, rolling = 0 })
  local ball = ball_at(0, 0)
  billiards.strike(ball, 1, 0, 0.4)
  ball:set({ spin = 40 })
  test.step(60)
  test.near(ball.spin, 40 - 5 * 0.02 * G / (2 * R), 1e-6)
  ball.data.spin_y = -1 / R
  until_it_rolls(ball)
  test.near(ball.vx, (5 - 2) / 7)
end

function tests.no_hit_adds_energy()
  local function energy(balls)
    local sum = 0
    for _, ball in ipairs(balls) do
      local spin = (ball.data.spin_x or 0) ^ 2 + (ball.data.spin_y or 0) ^ 2 + ball.spin ^ 2
      sum = sum + ball.vx ^ 2 + ball.vy ^ 2 + 0.4 * R ^ 2 * spin
    end
    return sum
  end
  for _ = 1, 100 do
    local rough = { "billiard", restitution = 1, friction = math.random() }
    local balls = { ball_at(0, 0, rough), ball_at(0.06, 1.9 * R * (2 * math.random() - 1), rough) }
    billiards.strike(balls[1], 5, 0, 1.4 * math.random() - 0.7, 1.4 * math.random() - 0.7)
    local before = energy(balls)
    test.step()
    assert(balls[2].vx > 0 and energy(balls) <= before + 1e-9)
    clear()
  end
end

return tests
