local car = require("lib/car")

local tests = {}

local function spawn_car(spec)
  spec.length, spec.width, spec.height, spec.mass, spec.top_speed = 4.5, 1.9, 1, 750, 70
  return world.spawn(spec)
end

function tests.the_cursor_sets_speed_and_direction()
  local vessel = world.spawn({ controller = { "mouse", speed = 10 } })
  test.mouse(0.6, -0.8)
  test.step(60)
  test.near(vessel.vx, 6)
  test.near(vessel.vy, -8)
  test.mouse(0, 0)
  test.step(60)
  test.near(car.speed(vessel), 0)
end

function tests.throttle_and_brake_use_all_the_grip_and_the_brake_then_reverses()
  local body = spawn_car({ controller = "keyboard" })
  test.down("up")
  test.step(60)
  test.near(body.vx, 12)
  test.down("s")
  test.step(90)
  test.near(body.vx, -6)
end

function tests.full_lock_at_speed_is_a_circle_within_the_grip()
  local body = spawn_car({ controller = "keyboard", vx = 30 })
  test.down("left")
  test.step(120)
  test.near(car.speed(body), 30, 0.05)
  test.near(body.spin * car.speed(body), 0.9 * 12, 0.01)
  test.near(car.turn(body.angle, math.atan2(body.vy, body.vx)), 0, 0.02)
end

function tests.rays_measure_walls_and_bodies_from_right_to_left()
  world.add_wall({ x1 = -50, y1 = -3, x2 = 50, y2 = -3 })
  world.spawn({ x = 10, radius = 1 })
  local distances, angles = car.rays(spawn_car({}), 5, math.pi, 40)
  for i, want in ipairs({ 3, 3 * math.sqrt(2), 9, 40, 40 }) do
    test.near(distances[i], want)
    test.near(angles[i], (i - 3) * math.pi / 4)
  end
end

function tests.nearby_cars_are_given_as_the_driver_sees_them()
  local me = spawn_car({ angle = math.pi / 2 })
  local rival = spawn_car({ x = -4, y = 10, controller = "parked" })
  world.spawn({ x = 5 })
  local seen = car.nearby(me, 20)
  test.equal({ #seen, seen[1].body }, { 1, rival })
  test.near(seen[1].ahead, 10)
  test.near(seen[1].left, 4)
end

function tests.locating_a_point_undoes_placing_it()
  world.use_track("summit")
  local track = world.track
  for distance = 1, track.length, 97 do
    local x, y = track.point(distance, -3)
    local found, offset, left, right = track.locate(x, y)
    test.near(found, distance)
    test.near(offset, -3)
    local _, _, heading = track.sample(distance)
    local to_left, to_right = track.room(x, y, heading, 0)
    test.near(to_left, left + 3, 1e-3)
    test.near(to_right, right - 3, 1e-3)
  end
  test.near(track.gap(track.length - 5, 5), 10)
  test.near(track.wrap(-5), track.length - 5)
end

-- An `optimove` car on harbour's long straight, which runs along +x, with its plan made.
local function optimove_at(x)
  world.use_track("harbour")
  world.add_field("gravity")
  local body = spawn_car({ controller = "optimove", responses = { "bounce", "tally" } })
  world.spawn({ y = -100 })
  test.step(60)
  body:set({ x = x, y = 0, angle = 0, vx = 0, vy = 0, spin = 0 })
  return body
end

local function is_racing(body)
  local _, _, heading = world.track.sample((world.track.locate(body)))
  local speed = body.vx * math.cos(heading) + body.vy * math.sin(heading)
  return speed > 12 and math.abs(car.turn(body.angle, heading)) < 0.4
end

function tests.optimove_recovers_from_facing_backwards_a_shunt_and_a_jump()
  local body = optimove_at(-150)
  local mishaps = {
    { angle = math.pi },
    { angle = math.pi, y = 6.9 },
    { angle = math.pi / 2, y = 5.6 },
    { angle = 3, vx = -25 },
    { vx = 30, vy = 25, spin = 8 },
    { vx = 40, vy = -4, vz = 9 },
  }
  for i, mishap in ipairs(mishaps) do
    body:set({ x = -150, y = 0, angle = 0, vx = 0, vy = 0, spin = 0 })
    body:set(mishap)
    test.step(7 * 60)
    assert(is_racing(body) and body.x > -150, "mishap " .. i)
  end
end

function tests.optimove_goes_round_a_wreck_or_a_ball_wherever_it_lies()
  local body = optimove_at(-150)
  for y = -6, 6, 2 do
    local wreck = y % 4 == 0 and spawn_car({ x = 0, y = y, angle = 1 })
    local thing = wreck or world.spawn({ x = 0, y = y, radius = 1, mass = 30 })
    body:set({ x = -150, y = 0, angle = 0, vx = 30, vy = 0, spin = 0 })
    test.step(5 * 60)
    assert(body.x > 10, "held up at " .. y)
    test.equal({ thing.x, thing.y, body.data.wall_hits }, { 0, y })
    thing:remove()
  end
end

function tests.optimove_pushes_through_when_the_road_is_blocked()
  local body = optimove_at(-40)
  for y = -5.2, 5.2, 5.2 do
    spawn_car({ x = 0, y = y, angle = math.pi / 2, fields = { "rolling" } })
  end
  test.step(25 * 60)
  assert(world.track.gap(0, (world.track.locate(body))) > 20)
end

return tests
