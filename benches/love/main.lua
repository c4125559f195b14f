-- The gas and swirl workloads in LÖVE: `love benches/love COUNT TICKS SWIRL` prints the figures
-- that `carom bench --json` gives.

local love = require("love")

local GOLDEN_ANGLE = 2.399963229728653
local DT = 1 / 60

---@param body table
---@param shape table
---@param density number
local function attach(body, shape, density)
  local fixture = love.physics.newFixture(body, shape, density)
  fixture:setFriction(0)
  fixture:setRestitution(1)
end

---@param count integer
---@return table world
---@return table[] balls
local function build(count)
  love.physics.setMeter(1)
  local world = love.physics.newWorld(0, 0, false)
  local across = math.ceil(math.sqrt(count))
  local side = 2 * across
  local walls = love.physics.newChainShape(true, 0, 0, side, 0, side, side, 0, side)
  attach(love.physics.newBody(world, 0, 0, "static"), walls, 0)

  local balls, disc = {}, love.physics.newCircleShape(0.5)
  for i = 0, count - 1 do
    local x, y = 2 * (i % across) + 1, 2 * math.floor(i / across) + 1
    local ball = love.physics.newBody(world, x, y, "dynamic")
    attach(ball, disc, (1 + i % 3) / (math.pi * 0.25))
    ball:setLinearVelocity(5 * math.cos(i * GOLDEN_ANGLE), 5 * math.sin(i * GOLDEN_ANGLE))
    balls[i + 1] = ball
  end
  return world, balls
end

---@param balls table[]
---@return number
local function energy(balls)
  local total = 0
  for _, ball in ipairs(balls) do
    local vx, vy = ball:getLinearVelocity()
    total = total + 0.5 * ball:getMass() * (vx * vx + vy * vy)
  end
  return total
end

---@param balls table[]
local function swirl(balls)
  for _, ball in ipairs(balls) do
    local vx, vy = ball:getLinearVelocity()
    ball:setLinearVelocity(vx - 0.1 * vy * DT, vy + 0.1 * vx * DT)
  end
end

---The most memory that this process has held, where Linux says.
---@return number|"null"
local function peak_mib()
  local status = io.open("/proc/self/status")
  return status and status:read("*a"):match("VmHWM:%s*(%d+)") / 1024 or "null"
end

function love.run()
  local count, ticks, swirling = tonumber(arg[2]), tonumber(arg[3]), arg[4] == "true"
  local world, balls = build(count)
  local before, started = energy(balls), love.timer.getTime()
  for _ = 1, ticks do
    if swirling then
      swirl(balls)
    end
    world:update(DT)
  end
  local ms = (love.timer.getTime() - started) * 1000 / ticks
  local figures = '{"ms_per_tick": %s, "energy_drift": %s, "peak_mib": %s}'
  print(figures:format(ms, energy(balls) / before - 1, peak_mib()))
  os.exit(0)
end
