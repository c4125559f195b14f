-- The opponent. It plans a racing line for whatever track it finds itself on, and drives it.
-- The parts are in lib/optimove; this file decides which of them drives in each tick.

local follow = require("lib/optimove/follow")
local foresight = require("lib/vehicle/foresight")
local handling = require("lib/vehicle/handling")
local manners = require("lib/optimove/manners")
local obstacles = require("lib/optimove/obstacles")
local palette = require("lib/palette")
local planner = require("lib/optimove/planner")
local recovery = require("lib/optimove/recovery")
local traffic = require("lib/optimove/traffic")

-- A body may have no limits at all, but a plan needs some.
local MOST_GRIP, MOST_SPEED = 200, 1000
-- How many times `look` runs in one `beat`, the time scale that `Limits` defines.
local LOOKS_IN_A_BEAT = 6
-- Letting a quicker car by, it drives at this share of its usual pace.
local LIFT = 0.7

---@type Controller
local optimove = {
  about = "Finds the racing line on any track, and overtakes",
  params = {
    skill = { default = 1, min = 0, max = 1, about = "At 0 it uses 30% of its grip; at 1, all" },
    margin = { default = 0.08, min = 0.02, max = 1, about = "Kept from walls, in car widths" },
    polite = { default = true, about = "Make way for a car that is plainly quicker" },
    show = { default = false, about = "Paint the plan on the track" },
  },
}

---All distances, times and speeds derive from these, so one driver serves cars of any scale.
---@class Limits
---@field length number
---@field width number
---@field margin number
---@field grip number
---@field top_speed number
---@field usual_pace number The share of the grip that its skill lets it use.
---@field pace number The share that it is willing to use now.
---@field throttle number The highest acceleration that it is willing to use.
---@field cruise number The highest speed that it is willing to use.
---@field beat number The car's time scale, sqrt(length / grip): 0.6 s for a full-size one.
---@field crawl number A speed at which a bump does no harm.
---@field chassis? Chassis Its vehicle, if it has one.
---@field obstacles? Obstacle[] The walls on the road, if there are any.
---@field lag number See `handling.lag`.
---@field transfer number See `handling.transfer`. It is 0 for a point mass.

---@param self Self
---@param body Body
---@return Limits
local function limits(self, body)
  local chassis = body.vehicle and handling.chassis(body) or nil
  if chassis then
    chassis.foreseen = true
  end
  local grip = chassis and math.max(math.min(chassis.grip, chassis.most_accel), 0.1)
    or math.min(body.grip, MOST_GRIP)
  local top_speed =
    math.min(chassis and math.max(chassis.top_speed, 0.1) or body.top_speed, MOST_SPEED)
  local usual = math.lerp(0.3, 1, self.skill)
  local pace = self.lifting and LIFT * usual or usual
  local beat = math.sqrt(body.length / grip)
  return {
    length = body.length,
    width = body.width,
    margin = self.margin * body.width,
    grip = grip,
    top_speed = top_speed,
    usual_pace = usual,
    pace = pace,
    throttle = grip * math.max(0.2, pace * pace),
    cruise = top_speed * pace,
    beat = beat,
    crawl = math.min(body.length / beat, top_speed) / 4,
    chassis = chassis,
    obstacles = self.obstacles,
    lag = chassis and handling.lag(chassis) or 0,
    transfer = chassis and handling.transfer(chassis) or 0,
  }
end

---Runs every few ticks: locates the car on the track, checks whether it is stuck, and picks a lane.
---@param self Self
---@param body Body
local function look(self, body)
  self.car = limits(self, body)
  -- One plan is finished before the next is begun, or a wall that moves would leave it with none.
  local walls = self.next_plan and self.walls or obstacles.signature()
  if walls ~= self.walls then
    self.walls, self.obstacles = walls, walls ~= "" and obstacles.find(self.car) or nil
    self.car.obstacles = self.obstacles
  end
  self.held = body.data.held
  self.company = #world.bodies() > 1 or #world.pads() > 0
  self.distance = world.track.locate(body, body.data.distance or self.distance)
  if self.plan and self.plan.lanes and self.plan.track == world.track.id then
    self.node = planner.node_at(self.plan, self.distance)
    recovery.look(self, self.car)
    if self.company or self.lane ~= planner.RACING_LINE then
      self.yielding, self.lifting = nil, nil
      if self.polite and self.skill < 1 then
        self.yielding, self.lifting = manners.should_yield(self, self.car)
      end
      traffic.look(self, self.car)
    end
  end
  self.since_look = 0
end

function optimove.init(self)
  self.lane, self.rivals, self.stalled, self.since_look = planner.RACING_LINE, {}, 0, 0
  self.mirror = {}
end

---`follow` and `recovery` answer with a velocity, or with steering and pedals if there is a vehicle.
---@param self Self
---@param body Body
---@param dt number
local function control(self, body, dt)
  local track = world.track
  if not track or body.grip == 0 or body.top_speed == 0 then
    return 0, 0
  end
  self.since_look = self.since_look + dt
  -- The id staggers the cars, so that they do not all run `look` in the same tick.
  if
    not self.node or (world.tick + body.id) % math.ceil(self.car.beat / LOOKS_IN_A_BEAT / dt) == 0
  then
    look(self, body)
  end
  local car = self.car
  local held_id = self.held and body.id or nil
  local old = self.plan
  local plan =
    planner.advance(self.next_plan or old, track.id, self.walls or "", car, self.company, held_id)
  -- It keeps to the old line while it plans a way round a new wall.
  local old_serves = old and old.lanes and old.track == plan.track and old.walls ~= plan.walls
  if
    old_serves
    and not (plan.lanes and #plan.lanes >= #old.lanes)
    and (not plan.lanes or self.company)
  then
    self.next_plan = plan
  else
    self.plan, self.next_plan = plan, nil
    if old_serves then
      self.lane, self.node = math.min(self.lane, #plan.lanes), planner.node_at(plan, self.distance)
    end
  end
  if not (self.plan.lanes and self.node) then
    self.lane, self.node = planner.RACING_LINE, nil
    return recovery.creep(self, car, 4 * car.crawl)
  elseif self.rescue then
    return recovery.creep(self, car, self.rescue.speed, self.rescue.share)
  end
  return follow.drive(self, car, self.plan.lanes[self.lane], traffic.safe_speed(self, car), dt)
end

optimove.update = control

function optimove.drive(self, body, dt)
  self.sent = self.sent or {}
  local steer, accel = control(self, body, dt)
  if self.car and self.car.chassis then
    foresight.send(self.sent, self.car.chassis, steer, accel)
  end
  return steer, accel
end

---The lane that it is using: red where its present speed would be too much, and else green.
function optimove.draw(self)
  local lane = self.show and self.node and self.plan.lanes[self.lane]
  if lane then
    local x1, y1, x2, y2 = draw.view()
    local squared = self.body.vx ^ 2 + self.body.vy ^ 2
    draw.ground()
    for i, x in ipairs(lane.x) do
      local j, y, reach = i % #lane.x + 1, lane.y[i], lane.step[i]
      if x > x1 - reach and x < x2 + reach and y > y1 - reach and y < y2 + reach then
        local braking = lane.limit[i] * self.car.grip * self.car.pace < squared
        draw.line(x, y, lane.x[j], lane.y[j], braking and palette.red or palette.green, 2)
      end
    end
  end
end

return optimove
