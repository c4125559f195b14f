-- Records the laps of whoever is playing, keeps the best, and shows it as a car to chase.

local best_laps = require("lib/best_laps")
local format = require("lib/race_hud/format")
local hud = require("lib/hud")
local palette = require("lib/palette")

-- In seconds: the gap between poses, the most that is recorded, and how long "New record" shows.
local EVERY, LONGEST, NEWS_FOR = 0.2, 600, 3
-- The ghost's outline, in half lengths and half widths.
local OUTLINE = { 1, 0.6, 0.7, 1, -0.9, 1, -1, 0.7, -1, -0.7, -0.9, -1, 0.7, -1, 1, -0.6, 1, 0.6 }

---@type Rule
local ghost = {
  about = "Keeps your best lap of each circuit, and races it against you",
  params = { show = { default = true, about = "Draw the ghost" } },
}

---@param value number
local function to_millimetres(value)
  return math.round(value * 1000) / 1000
end

---@param poses number[]
---@param body Body
---@param time number Into the lap.
local function record(poses, body, time)
  while #poses / 3 * EVERY <= math.min(time, LONGEST) do
    -- The pose was due between two ticks.
    local late = time - #poses / 3 * EVERY
    table.insert(poses, to_millimetres(body.x - late * body.vx))
    table.insert(poses, to_millimetres(body.y - late * body.vy))
    table.insert(poses, to_millimetres(body.angle))
  end
end

---@param self Self
---@param racer Racer
---@param body Body
local function follow(self, racer, body)
  local lap = self.laps[racer.seat]
  if lap and lap.number == #racer.laps then
    local time = racer.laps[lap.number]
    if best_laps.offer({ time = time, every = EVERY, poses = lap.poses }) then
      self.record_at = world.time
      sound.play("chime")
    end
    lap = nil
  end
  lap = lap or { number = #racer.laps + 1, poses = {} }
  self.laps[racer.seat] = lap
  record(lap.poses, body, world.time - racer.lap_start)
end

function ghost.init(self)
  self.laps, self.record_at = {}, -NEWS_FOR
end

function ghost.tick(self)
  if world.paused then
    return
  end
  for _, racer in ipairs(world.data.cars or {}) do
    if racer.seat and racer.body and racer.body.valid then
      follow(self, racer, racer.body)
      self.chaser = racer.seat == 1 and racer or self.chaser
    end
  end
end

---@param best BestLap
---@param racer Racer
---@param body Body
local function draw_car(best, racer, body)
  -- A frame falls between two ticks, and the ghost must lag as the cars do, or it would judder.
  local shown_x, shown_y = draw.pose(body)
  local behind = (body.x - shown_x) * body.vx + (body.y - shown_y) * body.vy
  local lag = math.clamp(behind / math.max(body.vx ^ 2 + body.vy ^ 2, 1e-9), 0, world.dt)
  local x, y, angle = best_laps.pose(best, world.time - lag - racer.lap_start)
  if x and y and angle then
    local cos, sin, points = math.cos(angle), math.sin(angle), {}
    for i = 1, #OUTLINE, 2 do
      local ahead, left = OUTLINE[i] * body.length / 2, OUTLINE[i + 1] * body.width / 2
      points[i], points[i + 1] = x + ahead * cos - left * sin, y + ahead * sin + left * cos
    end
    draw.ground()
    draw.polygon(points, palette.fade(palette.cyan, 0.25))
    draw.path(points, palette.fade(palette.cyan, 0.8), 1.5)
  end
end

function ghost.draw(self)
  local racer = self.chaser
  local best = racer and not world.finished and best_laps.get()
  if not best then
    return
  end
  if self.show and not racer.held and racer.body and racer.body.valid then
    draw_car(best, racer, racer.body)
  end
  local news, middle = world.time < self.record_at + NEWS_FOR, draw.size() / 2
  local text = (news and "New record  " or "Record  ") .. format.time(best.time)
  hud.panel(middle - 90, hud.MARGIN, 180, 30)
  local style = { color = news and palette.green or palette.cyan, align = "center", bold = true }
  draw.text(middle, hud.MARGIN + 15, text, style)
end

return ghost
