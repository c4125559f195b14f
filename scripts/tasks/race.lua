-- Drive one car round a circuit by its laser scan. The reward is the way made, in car lengths, and
-- touching a wall ends the episode.

local learner = require("lib/learner")

-- The penalty for touching a wall, in the reward's unit of car lengths.
local CRASH = 40

---@type Task
local race = {
  about = "Lap a circuit by laser scan, without touching a wall",
  scene = { "race", vehicle = "car", countdown = 0, balls = 0, pads = 0, stewards = "never" },
  data = { entries = { { name = "agent", controller = "agent" } } },
  params = {
    beams = { default = 19, min = 3, max = 4000, step = 1 },
    anywhere = { default = true, about = "Start at a random place, and not on the grid" },
  },
  actions = { { -1, 1 }, { -1, 1 } },
  ticks = 3,
  seconds = 60,
}

function race.init(self)
  self.car = world.find("agent")
  self.progress = self.car.data.progress
end

function race.act(self, action)
  self.car.data.steer, self.car.data.accel = learner.pedals(self.car, action)
end

function race.tick(self)
  local racer = self.car.data
  if world.tick == 1 and self.anywhere then
    racer.distance = math.random() * world.track.length
    local x, y, heading = world.track.sample(racer.distance)
    self.car:set({ x = x, y = y, angle = heading })
  elseif racer.wall_hits > 0 then
    world.finish("crashed")
  end
end

function race.observe(self)
  return learner.observe(self.car, math.floor(self.beams))
end

function race.reward(self)
  local racer = self.car.data
  local gained = racer.progress - self.progress
  self.progress = racer.progress
  return gained / self.car.length - (racer.wall_hits > 0 and CRASH or 0)
end

return race
