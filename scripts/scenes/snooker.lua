-- Snooker, against the computer or for two at one mouse. This file is the turn of play; lib/snooker
-- has the table, the rules, the cue and the computer.

local aim = require("lib/snooker/aim")
local balls = require("lib/snooker/balls")
local billiards = require("lib/billiards")
local computer = require("lib/snooker/computer")
local cue = require("lib/snooker/cue")
local layout = require("lib/snooker/table")
local menu = require("lib/menu")
local noises = require("lib/noises")
local palette = require("lib/palette")
local referee = require("lib/snooker/referee")
local scoreboard = require("lib/snooker/scoreboard")

local GENTLEST = 0.15 -- m/s
-- The seconds for which the computer shows its line.
local LINING_UP = 0.9
local PLAYERS = table.move(computer.STRENGTHS, 1, #computer.STRENGTHS, 2, { "person" })
local PLAY_ON, PLAY_AGAIN = "Play from here", "Make them play again"
-- The phases that last while the button is held.
local HOLDING = { spinning = true, placing = true, swinging = true }

---@type Scene
local snooker = {
  about = "Snooker on a full-size table, with spin",
  params = {
    player = { default = "person", choices = PLAYERS, about = "Who breaks off" },
    opponent = { default = "person", choices = PLAYERS },
    reds = { default = 15, min = 1, max = 15, step = 1 },
    hardest = { default = 5, min = 1, max = 12, unit = "m/s", about = "A shot at full power" },
    backswing = { default = 1.5, min = 0.3, max = 5, unit = "s", about = "Time to full power" },
  },
  claims = { "mouse2" },
  keys = {
    { "mouse", "aim; with shift, or the arrows, finely" },
    { "w a s d", "top, side and back spin" },
    { "hold, release", "draw the cue back, strike" },
    { "right click", "put the cue down again" },
    { "drag", "place the white when it is in hand" },
  },
}

---Who plays for each side: "person", or one of the computer's strengths.
---@param self Self
---@return string[]
local function sides(self)
  return { self.player, (world.data.options or {}).opponent or self.opponent }
end

---Swings from 0 to 1 and back for as long as the button is held.
---@param self Self
local function power(self)
  return 1 - math.abs(self.held / self.backswing % 2 - 1)
end

---@param self Self
---@param shot Shot
local function strike(self, shot)
  billiards.strike(assert(world.find("cue")), shot.speed, shot.angle, shot.top, shot.side)
  sound.play("click", { volume = math.min(1, 0.2 + shot.speed / 5), pitch = 0.5 })
  world.data.potted, world.data.first_contact = {}, nil
  self.phase = "rolling"
end

---@param self Self
---@param shot Shot
local function try(self, shot)
  self.is_copy = true
  -- The game may have been paused in the tick that it was copied.
  world.pause(false)
  strike(self, shot)
end

---@param self Self
---@param shot Shot
local function line_up(self, shot)
  self.shot, self.held, self.phase = shot, 0, "lining_up"
  self.cue.angle, self.cue.top, self.cue.side = shot.angle, shot.top, 0
end

---What happens in each phase of a turn. Each returns the next phase, or nothing to stay.
---@type table<string, fun(self: Self, white: Body|any, dt: number): string?>
local phases = {}

---@param self Self
function phases.beginning(self)
  local frame = world.data.frame
  local who = sides(self)[frame.player]
  self.cue.top, self.cue.side, self.cue.pointed = 0, 0, nil
  if frame.winner then
    return "over"
  elseif frame.fouled and who == "person" then
    self.menu = menu.new({ { label = PLAY_ON }, { label = PLAY_AGAIN } }, { y = -0.55 })
    return "choosing"
  elseif frame.fouled and computer.declines(frame, who) then
    referee.play_again(frame)
    return nil
  elseif who == "person" then
    return "aiming"
  end
  computer.think(who, try, line_up)
  return "thinking"
end

---@param self Self
function phases.choosing(self)
  local chosen, frame = self.menu:update(), world.data.frame
  if chosen == PLAY_AGAIN then
    referee.play_again(frame)
  end
  if chosen then
    self.menu, frame.fouled = nil, nil
    return "beginning"
  end
end

function phases.thinking() end

---@param self Self
function phases.lining_up(self, _, dt)
  self.held = self.held + dt
  if self.held > LINING_UP then
    strike(self, self.shot)
  end
end

---@param self Self
function phases.aiming(self, white, dt)
  local pointer, up, right = self.cue.pointer, self.cue:on_dial()
  self.cue:aim(white, dt)
  if not pointer.pressed then
    return nil
  elseif up * up + right * right < 1 then
    return "spinning"
  end
  local reach = math.sqrt((pointer.x - white.x) ^ 2 + (pointer.y - white.y) ^ 2)
  self.held = 0
  return world.data.frame.in_hand and reach < 2 * white.radius and "placing" or "swinging"
end

---@param self Self
function phases.spinning(self)
  self.cue:set_tip(self.cue:on_dial())
  return not self.cue.pointer.down and "aiming" or nil
end

---@param self Self
function phases.placing(self, white)
  local pointer = self.cue.pointer
  local x, y = layout.within_d(pointer.x, pointer.y)
  local crowd = world.near(x, y, 2 * white.radius)
  if #crowd == 0 or (#crowd == 1 and crowd[1] == white) then
    white:set({ x = x, y = y })
  end
  return not pointer.down and "aiming" or nil
end

---@param self Self
function phases.swinging(self, _, dt)
  local hand = self.cue
  self.held = self.held + dt
  if input.pressed("mouse2") or input.pressed("pad1_b") then
    return "aiming"
  elseif not hand.pointer.down then
    local speed = math.lerp(GENTLEST, self.hardest, power(self) ^ 2)
    strike(self, { speed = speed, angle = hand.angle, top = hand.top, side = hand.side })
  end
end

---@param self Self
function phases.rolling(self)
  local data = world.data
  if not balls.at_rest() then
    return nil
  end
  referee.judge(data.frame, data.first_contact, data.potted or {})
  balls.respot(data.frame)
  -- After the start screen the game goes on, so that the pause menu can lead back there.
  if self.is_copy or data.frame.winner and not data.options then
    world.finish(scoreboard.result(data.frame, sides(self)))
  end
  return "beginning"
end

function phases.over() end

function snooker.init(self)
  self.phase, self.held, self.cue = "beginning", 0, cue.new()
end

function snooker.setup(self)
  local reds = math.floor((world.data.options or {}).reds or self.reds)
  world.add_field("gravity")
  world.add_field({ "cloth", rolling = layout.ROLLING })
  world.data.frame = referee.new_frame(reds)
  layout.build()
  balls.rack(reds)
  balls.respot(world.data.frame)
  world.add_rule("pause")
  self.phase = self.player == "person" and "aiming" or self.phase
end

function snooker.tick(self, dt)
  if world.paused then
    -- The button may be let go meanwhile, which must not play a shot or move the white.
    self.phase = HOLDING[self.phase] and "aiming" or self.phase
    return
  end
  local white = world.find("cue")
  if not self.is_copy then
    self.cue.pointer:update()
    noises.hits("click", 2)
  end
  local phase = (white or self.phase == "over") and self.phase or "rolling"
  self.phase = phases[phase](self, white, dt) or self.phase
end

function snooker.draw(self)
  local x, y = layout.HALF_LENGTH + 0.16, layout.HALF_WIDTH + 0.16
  local white, phase = world.find("cue"), self.phase
  local swing = phase == "swinging" and power(self)
    or phase == "lining_up" and self.held / LINING_UP * math.sqrt(self.shot.speed / self.hardest)
    or nil
  draw.background(palette.night)
  -- There is room for the scores above, and for the help below.
  local _, height = draw.size()
  draw.camera({ x1 = -x, y1 = -y - 220 / height, x2 = x, y2 = y + 0.42 })
  layout.draw()
  if white and (swing or phase == "aiming" or phase == "spinning") then
    aim.draw(white, self.cue.angle, swing or 0)
  end
  self.cue.pointer:draw()
  scoreboard.draw_dial(self.cue)
  scoreboard.draw(world.data.frame, sides(self), phase, swing)
  if self.menu then
    self.menu:draw()
  end
end

return snooker
