-- Sparks, smoke and confetti. Only each burst is stored, and its specks are worked out from its
-- age. So they need no update, cost a snapshot little, and leave `math.random` alone.
--
--   self.sparks = particles.new({ count = 12, speed = 8, streak = true })   -- in init
--   self.sparks:emit(x, y)                                                  -- in tick or react
--   self.sparks:draw()                                                      -- in draw

local palette = require("lib/palette")

---@class ParticleStyle
---@field count? integer Specks in a burst.
---@field life? number Seconds until the last has faded.
---@field speed? number That of the fastest, at first.
---@field spread? number The width of the fan, in radians. The default is all round.
---@field drag? number The rate at which they slow, in 1/s.
---@field size? number A speck's radius at first.
---@field grow? number What its radius gains in its life.
---@field colors? string[] Each "#rrggbb". They are used in turn.
---@field opacity? number At first.
---@field streak? boolean Lines along the way they fly, in place of discs.
---@field most? integer Bursts at once. The oldest gives way.

---@class Burst
---@field angle? number The middle of the fan.
---@field vx? number A velocity that all its specks share.
---@field vy? number
---@field scale? number Multiplies its speeds and sizes.
---@field color? string In place of the style's.

local DEFAULTS = {
  count = 10,
  life = 0.6,
  speed = 5,
  spread = 2 * math.pi,
  drag = 3,
  size = 0.15,
  grow = 0,
  colors = { palette.yellow, palette.orange },
  opacity = 1,
  streak = false,
  most = 100,
}
-- A streak shows this many seconds of flight.
local STREAK = 0.04

local particles = {}

---@class Particles
---@field style table
---@field bursts table[]
---@field emitted integer
local Particles = {}
Particles.__index = Particles

---@param style? ParticleStyle
---@return Particles
function particles.new(style)
  local whole = table.clone(DEFAULTS)
  for key, value in pairs(style or {}) do
    if whole[key] == nil then
      error(string.format("a particle style has no key '%s'", key), 2)
    end
    whole[key] = value
  end
  return setmetatable({ style = whole, bursts = {}, emitted = 0 }, Particles)
end

---@param x number
---@param y number
---@param burst? Burst
function Particles:emit(x, y, burst)
  local bursts, style = self.bursts, self.style
  while bursts[1] and (#bursts >= style.most or world.time - bursts[1].start >= style.life) do
    table.remove(bursts, 1)
  end
  local made = table.clone(burst or {}) --[[@as table]]
  made.x, made.y, made.start, made.first = x, y, world.time, self.emitted
  self.emitted = self.emitted + style.count
  table.insert(bursts, made)
end

---How far something goes in `age` seconds, for each m/s that it starts with.
---@param age number
---@param drag number
local function reach(age, drag)
  return drag > 0 and (1 - math.exp(-drag * age)) / drag or age
end

---@param style table
---@param burst table
---@param age number
local function draw_burst(style, burst, age)
  local scale = burst.scale or 1
  local head, tail = reach(age, style.drag), reach(math.max(0, age - STREAK), style.drag)
  for n = burst.first + 1, burst.first + style.count do
    -- The multiples of these three numbers spread evenly from 0 to 1, and look random.
    local turn, haste, span = n * 0.8191725 % 1, n * 0.6710436 % 1, n * 0.5497005 % 1
    local spent = age / (style.life * (0.6 + 0.4 * span))
    if spent < 1 then
      local angle = (burst.angle or 0) + style.spread * (turn - 0.5)
      local speed = scale * style.speed * (0.25 + 0.75 * haste)
      local vx = (burst.vx or 0) + speed * math.cos(angle)
      local vy = (burst.vy or 0) + speed * math.sin(angle)
      local x, y = burst.x + vx * head, burst.y + vy * head
      local color = burst.color or style.colors[n % #style.colors + 1]
      color = palette.fade(color, style.opacity * (1 - spent * spent))
      if style.streak then
        draw.line(burst.x + vx * tail, burst.y + vy * tail, x, y, color, 2)
      else
        draw.circle(x, y, scale * (style.size + style.grow * spent), color)
      end
    end
  end
end

---Draws on whichever layer is in use.
function Particles:draw()
  for _, burst in ipairs(self.bursts) do
    if world.time - burst.start < self.style.life then
      draw_burst(self.style, burst, world.time - burst.start)
    end
  end
end

return particles
