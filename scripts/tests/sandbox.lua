local tests = {}

local function press(key, times)
  for _ = 1, times or 1 do
    test.key(key)
    test.step(1)
  end
end

local function room(half)
  require("lib/arena").fence({ -half, -half, half, -half, half, half, -half, half })
  world.add_rule("sandbox_keys")
  return world.spawn({ name = "player", radius = 1 })
end

function tests.plus_adds_varied_balls_in_free_spots_inside_the_walls()
  room(15)
  press("+", 40)
  local bodies, masses = world.bodies(), {}
  test.equal(#bodies, 41)
  for i, a in ipairs(bodies) do
    assert(not masses[a.mass], "two balls weigh the same")
    masses[a.mass] = true
    assert(math.max(math.abs(a.x), math.abs(a.y)) <= 15 - a.radius, "a ball is outside")
    for j = 1, i - 1 do
      local b = bodies[j]
      assert((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2 > (a.radius + b.radius) ^ 2, "two balls overlap")
    end
  end
end

function tests.plus_adds_nothing_to_a_full_room()
  room(1.2)
  press("+")
  test.equal(#world.bodies(), 1)
end

function tests.minus_removes_the_newest_ball_and_never_the_vessel()
  local player = room(15)
  press("+", 2)
  local oldest = world.bodies()[2]
  press("-")
  test.equal(#world.bodies(), 2)
  assert(oldest.valid)
  press("-", 3)
  test.equal(#world.bodies(), 1)
  assert(player.valid)
end

function tests.p_drops_a_pad_in_the_path_of_the_vessel()
  local player = room(50)
  player:set({ vx = -6, vy = 8 })
  press("p")
  test.equal(#world.pads(), 1)
  test.step(90)
  assert(player.z > 0)
end

function tests.shift_p_deletes_every_pad()
  room(15)
  press("p", 3)
  test.equal(#world.pads(), 3)
  press("shift+p")
  test.equal(#world.pads(), 0)
end

function tests.the_keys_work_in_a_race()
  test.scene("race")
  local bodies, pads = #world.bodies(), #world.pads()
  press("+", 5)
  press("-")
  press("p")
  test.equal(#world.bodies(), bodies + 4)
  test.equal(#world.pads(), pads + 1)
end

function tests.the_vessel_follows_the_mouse()
  test.scene("sandbox")
  test.mouse(0, 0.3)
  test.step(20)
  local player = assert(world.find("player"))
  assert(player.vy > 1)
  test.near(player.vx, 0, 1e-9)
end

function tests.a_bomb_that_goes_off_is_replaced()
  test.scene("sandbox")
  local bomb = assert(world.find("bomb"))
  local x, y = bomb.x, bomb.y
  world.spawn({ x = x - 2, y = y, vx = 20, radius = 0.3 })
  test.step(10)
  test.equal(bomb.valid, false)
  for _, body in ipairs(world.bodies()) do
    body:remove()
  end
  test.step(8 * 60)
  test.equal(world.near(x, y, 0.1)[1].name, "bomb")
end

function tests.the_hazard_ends_the_game()
  test.scene("sandbox")
  local hazard = assert(world.find("hazard"))
  assert(world.find("player")):set({ x = hazard.x - 3, y = hazard.y, vx = 20 })
  test.step(10)
  test.equal(world.finished, "spiked")
end

function tests.the_hand_lets_go_during_a_pause()
  test.scene("machines")
  local truck = assert(world.find("truck"))
  test.mouse(-0.5, -0.3, truck.x, truck.y)
  test.down("mouse1")
  test.tap("escape")
  test.up("mouse1")
  test.step()
  test.mouse(0, 0.05, 14, 2)
  test.down("mouse1")
  test.step(6)
  assert(not world.paused)
  test.near(truck.vx, 0, 0.1)
end

return tests
