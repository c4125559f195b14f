-- Snooker for two at one mouse. This file is the turn of play; lib/snooker has the table, the
-- rules and the predicted line.

local aim = require("lib/snooker/aim")
local balls = require("lib/snooker/balls")
local layout = require("lib/snooker/table")
local noises = require("lib/noises")
local palette = require("lib/palette")
local pointer = require("lib/pointer")
local referee = require("lib/snooker/referee")
local scoreboard = require("lib/snooker/scoreboard")

local GENTLEST = 0.15 -- m/s

---@type Scene
local snooker = {
  about = "Snooker on a full-size table",
  params = {
    hardest = { default = 5, min = 1, max = 12, unit = "m/s", about = "A shot at full power" },
    backswing = { default = 1.5, min = 0.3, max = 5, unit = "s", about = "Time to full power" },
  },
  keys = {
    { "mouse", "aim" },
    { "hold, release", "draw the cue back, strike" },
    { "drag", "place the white when it is in hand" },
  },
}

---@param self Self
---@param cue Body
local function aim_angle(self, cue)
  return math.atan2(self.pointer.y - cue.y, self.pointer.x - cue.x)
end

---Swings from 0 to 1 and back for as long as the button is held.
---@param self Self
local function power(self)
  return 1 - math.abs(self.held / self.backswing % 2 - 1)
end

---What happens in each phase of a turn. Each returns the next phase, or nothing to stay.
---@type table<string, fun(self: Self, cue: Body|any, dt: number): string?>
local phases = {}

---@param self Self
function phases.aiming(self, cue)
  if self.pointer.pressed then
    local reach = math.sqrt((self.pointer.x - cue.x) ^ 2 + (self.pointer.y - cue.y) ^ 2)
    self.held = 0
    return world.data.frame.in_hand and reach < 2 * cue.radius and "placing" or "swinging"
  end
end

---@param self Self
function phases.placing(self, cue)
  local x, y = layout.within_d(self.pointer.x, self.pointer.y)
  local crowd = world.near(x, y, 2 * cue.radius)
  if #crowd == 0 or (#crowd == 1 and crowd[1] == cue) then
    cue:set({ x = x, y = y })
  end
  return not self.pointer.down and "aiming" or nil
end

---@param self Self
function phases.swinging(self, cue, dt)
  self.held = self.held + dt
  if not self.pointer.down then
    local angle, speed = aim_angle(self, cue), math.lerp(GENTLEST, self.hardest, power(self) ^ 2)
    cue:impulse(cue.mass * speed * math.cos(angle), cue.mass * speed * math.sin(angle), 0)
    sound.play("click", { volume = math.min(1, 0.2 + speed / 5), pitch = 0.5 })
    world.data.potted, world.data.first_contact = {}, nil
    return "rolling"
  end
end

function phases.rolling()
  local data = world.data
  if balls.at_rest() then
    referee.judge(data.frame, data.first_contact, data.potted or {})
    balls.respot(data.frame)
    if data.frame.winner then
      world.finish("player " .. data.frame.winner .. " wins")
    end
    return "aiming"
  end
end

function snooker.init(self)
  self.phase, self.held = "aiming", 0
  self.pointer = pointer.new(1.2)
end

function snooker.setup(self)
  world.add_field({ "rolling", deceleration = 0.3 })
  world.data.frame = referee.new_frame()
  layout.build()
  balls.rack()
  balls.respot(world.data.frame)
end

function snooker.tick(self, dt)
  self.pointer:update()
  local cue = world.find("cue")
  local phase = cue and self.phase or "rolling"
  self.phase = phases[phase](self, cue, dt) or phase
  noises.hits("click", 2)
end

function snooker.draw(self)
  local x, y = layout.HALF_LENGTH + 0.16, layout.HALF_WIDTH + 0.16
  local cue, swing = world.find("cue"), self.phase == "swinging" and power(self) or nil
  draw.background(palette.night)
  draw.camera({ x1 = -x, y1 = -y - 0.14, x2 = x, y2 = y + 0.22 })
  layout.draw()
  if cue and (swing or self.phase == "aiming") then
    aim.draw(cue, aim_angle(self, cue), swing or 0)
  end
  self.pointer:draw()
  scoreboard.draw(world.data.frame, swing)
end

return snooker
