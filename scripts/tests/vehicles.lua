local car = require("lib/car")

local tests = {}

---Starts a race of one car on an empty road, and gives that car.
local function alone(controller, values)
  local settings = {
    ["race.player"] = controller,
    ["race.vehicle"] = "car",
    ["race.opponents"] = 0,
    ["race.balls"] = 0,
    ["race.pads"] = 0,
  }
  for name, value in pairs(values or {}) do
    settings[name] = value
  end
  test.scene("race", settings)
  return assert(world.find("player"))
end

local function drive_until(body, progress, seconds)
  local deadline = world.time + seconds
  while body.data.progress < progress do
    assert(world.time < deadline, string.format("it only reached %g m", body.data.progress))
    test.step(30)
  end
end

function tests.optimove_is_nearly_as_quick_on_tyres_though_its_commands_come_late()
  local laps = {}
  for i, vehicle in ipairs({ "point", "car" }) do
    local body = alone("optimove", { ["race.vehicle"] = vehicle, ["car.delay"] = 0.05 })
    drive_until(body, world.track.length + 1, 60)
    test.equal(body.data.wall_hits, 0)
    laps[i] = body.data.laps[1]
  end
  assert(laps[2] > laps[1] and laps[2] < 1.04 * laps[1])
end

function tests.optimove_turns_a_car_round_whichever_way_it_faces()
  local body = alone("optimove")
  test.step(200)
  for _, turn in ipairs({ 1.6, 3, -2.3 }) do
    local x, y, heading = world.track.sample(body.data.distance)
    body:set({ x = x, y = y, angle = heading + turn, vx = 0, vy = 0, spin = 0 })
    drive_until(body, body.data.progress + 45, 16)
  end
end

function tests.pursuit_follows_its_file_on_harbour()
  local body = alone("pursuit")
  drive_until(body, 500, 30)
  local nearest = math.huge
  for _, row in ipairs(require("data/racing_line.csv")) do
    local dx, dy = row.x - body.x, row.y - body.y
    if dx * dx + dy * dy < 25 then
      nearest = math.min(nearest, math.abs(dy * body.vx - dx * body.vy) / car.speed(body))
    end
  end
  assert(nearest < 0.5 and body.data.wall_hits == 0)
end

function tests.the_short_drivers_keep_off_the_walls_of_a_circuit_that_they_do_not_know()
  for _, controller in ipairs({ "pursuit", "gap", "follower" }) do
    alone(controller, { ["car.noise"] = 0.02, ["gap.beams"] = 200 })
    world.load("race", { options = { circuit = "summit" } })
    test.step()
    local body = assert(world.find("player"))
    drive_until(body, 500, 40)
    test.equal(
      { world.track.name, body.controller, body.data.wall_hits },
      { "summit", controller, 0 }
    )
  end
end

return tests
