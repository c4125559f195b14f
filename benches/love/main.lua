-- The gas, swirl, crowd and rough workloads in LÖVE: `love benches/love COUNT TICKS NAME` prints the
-- figures that `carom bench --json` gives.

local love = require("love")

local GOLDEN_ANGLE = 2.399963229728653
local DT = 1 / 60
local GRIP = 12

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

---@param balls table[]
---@return fun()
local function crowd(balls)
  local headings = {}
  for i = 1, #balls do
    headings[i] = (i - 1) * GOLDEN_ANGLE
  end
  return function()
    for i, ball in ipairs(balls) do
      headings[i] = headings[i] + 0.5 * DT
      local vx, vy = ball:getLinearVelocity()
      local dx, dy = 5 * math.cos(headings[i]) - vx, 5 * math.sin(headings[i]) - vy
      local share = math.min(1, GRIP * DT / math.sqrt(dx * dx + dy * dy))
      ball:setLinearVelocity(vx + dx * share, vy + dy * share)
    end
  end
end

---@param world table
local function roughen(world)
  for _, body in ipairs(world:getBodies()) do
    body:setUserData({ hits = 0 })
    body:getFixtures()[1]:setFriction(0.3)
  end
  local function count(fixture)
    local data = fixture:getBody():getUserData()
    data.hits = data.hits + 1
  end
  world:setCallbacks(function(a, b)
    count(a)
    count(b)
  end)
end

---The most memory that this process has held, where Linux says.
---@return number|"null"
local function peak_mib()
  local status = io.open("/proc/self/status")
  return status and status:read("*a"):match("VmHWM:%s*(%d+)") / 1024 or "null"
end

function love.run()
  local count, ticks, name = tonumber(arg[2]), tonumber(arg[3]), arg[4]
  local world, balls = build(count)
  local steer = name == "swirl" and swirl or name == "crowd" and crowd(balls)
  if name == "rough" then
    roughen(world)
  end
  local before, started = energy(balls), love.timer.getTime()
  for _ = 1, ticks do
    if steer then
      steer(balls)
    end
    world:update(DT)
  end
  local ms = (love.timer.getTime() - started) * 1000 / ticks
  local figures = '{"ms_per_tick": %s, "energy_drift": %s, "peak_mib": %s}'
  print(figures:format(ms, energy(balls) / before - 1, peak_mib()))
  os.exit(0)
end
