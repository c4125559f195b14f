-- Skid marks, smoke and sparks, for every body that has a controller. It only watches, so it can
-- be added to any scene with cars.

local palette = require("lib/palette")
local particles = require("lib/particles")

local SMOKE = {
  count = 2,
  life = 0.9,
  speed = 1,
  size = 0.12,
  grow = 0.4,
  opacity = 0.07,
  colors = { "#e8ebf0" },
  most = 150,
}
local SPARKS = { count = 16, life = 0.45, speed = 5, spread = 3.4, drag = 4, streak = true }
local RUBBER = "#0b0c0f"
-- In seconds: between two points of a mark, and until a mark has faded.
local EVERY, FADES_IN = 0.05, 40
local MOST_MARKS, MOST_POINTS = 160, 40

---@type Rule
local tyres = { about = "Skid marks, smoke and sparks" }

---Whether a car leaves marks, and whether it smokes too. A hard turn only marks the road; a slide,
---hard braking and wheelspin from a standstill do both.
---@param body Body
---@param push Vector What its controller did to its velocity in this tick.
---@return boolean marks, boolean smokes
local function strain(body, push)
  local cos, sin = math.cos(body.angle), math.sin(body.angle)
  local ahead, aside = body.vx * cos + body.vy * sin, body.vy * cos - body.vx * sin
  local effort = (push.x * cos + push.y * sin) / (body.grip * world.dt)
  local launching = effort > 0.5 and ahead > 0 and ahead < 2.5 * body.length
  local braking = effort < -0.85 and ahead > 2 * body.length
  local sliding = math.abs(aside) > body.length / 2 + 0.12 * math.abs(ahead)
  local turning = math.abs(push.y * cos - push.x * sin) > 0.8 * body.grip * world.dt
  local smokes = launching or braking or sliding
  return body.grounded and not body.data.held and (smokes or turning), smokes
end

---Adds a point to the mark of each rear wheel, and returns those marks.
---@param self Self
---@param body Body
---@param marks table[]? The ones that it is laying already.
---@param smokes boolean
local function skid(self, body, marks, smokes)
  local cos, sin, laid = math.cos(body.angle), math.sin(body.angle), {}
  for wheel, side in ipairs({ -0.4 * body.width, 0.4 * body.width }) do
    local x = body.x - 0.3 * body.length * cos - side * sin
    local y = body.y - 0.3 * body.length * sin + side * cos
    local mark = marks and marks[wheel]
    if not mark or #mark.points >= 2 * MOST_POINTS then
      local points = mark and { table.unpack(mark.points, #mark.points - 1) } or {}
      mark = { points = points, width = 0.17 * body.width, start = world.time }
      table.insert(self.marks, mark)
    end
    table.insert(mark.points, x)
    table.insert(mark.points, y)
    laid[wheel] = mark
    if smokes then
      self.smoke:emit(x, y, { scale = body.length, vx = 0.2 * body.vx, vy = 0.2 * body.vy })
    end
  end
  return laid
end

---@param self Self
---@param body Body
---@param jolt Vector
local function strike_sparks(self, body, jolt)
  local strength = math.sqrt(jolt.x ^ 2 + jolt.y ^ 2)
  if strength > body.length / 4 then
    local away = math.atan2(jolt.y, jolt.x)
    local facing = away - body.angle
    local edge = math.abs(body.length * math.cos(facing)) + math.abs(body.width * math.sin(facing))
    self.sparks:emit(body.x - edge / 2 * math.cos(away), body.y - edge / 2 * math.sin(away), {
      angle = away,
      scale = math.min(body.length, 0.4 * body.length + strength / 4),
      vx = 0.6 * body.vx,
      vy = 0.6 * body.vy,
    })
  end
end

function tyres.init(self)
  self.marks, self.laying = {}, {}
  self.smoke, self.sparks = particles.new(SMOKE), particles.new(SPARKS)
end

function tyres.tick(self, dt)
  if world.paused then
    return
  end
  local laying = world.tick % math.max(1, math.round(EVERY / dt)) == 0 and {}
  for _, body in ipairs(world.bodies()) do
    if body.controller and body.valid then
      local changes = body:contributions()
      strike_sparks(self, body, changes.collision)
      if laying then
        local marks, smokes = strain(body, changes.controller)
        laying[body.id] = marks and skid(self, body, self.laying[body.id], smokes) or nil
      end
      if laying and (body.data.damage or 0) > 0.6 then
        self.smoke:emit(body.x, body.y, { scale = 1.5 * body.length, color = palette.night })
      end
    end
  end
  self.laying = laying or self.laying
  while #self.marks > MOST_MARKS or self.marks[1] and world.time > self.marks[1].start + FADES_IN do
    table.remove(self.marks, 1)
  end
end

function tyres.draw(self)
  local _, bottom, _, top = draw.view()
  local _, height = draw.size()
  draw.ground()
  for _, mark in ipairs(self.marks) do
    local color = palette.fade(RUBBER, 0.33 * (1 - (world.time - mark.start) / FADES_IN))
    draw.path(mark.points, color, mark.width * height / (top - bottom))
  end
  draw.world()
  self.smoke:draw()
  self.sparks:draw()
end

return tyres
