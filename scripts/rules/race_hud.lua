-- The camera and the display for a race. It reads what the rule `laps` keeps in `world.data.cars`.

local car = require("lib/car")
local format = require("lib/race_hud/format")
local guide = require("lib/race_hud/guide")
local palette = require("lib/palette")
local panels = require("lib/race_hud/panels")
local players = require("lib/race_hud/players")

-- Seconds for which the green lights and a lap's time stay up.
local GREEN_FOR, LAP_FOR = 0.8, 2.5
-- Multiplies the span, by the number of views: half a window must zoom out to show as much ahead.
local WIDENING = { 1, 1.4 }
-- In pixels: a narrower view has no room for the order beside its dashboard.
local WITH_STANDINGS = 500
local HINTS = {
  mouse = "Point where you want to go: further out is faster. Or use the arrow keys.",
  keyboard = "Up is the throttle, down the brake. Click to drive by mouse.",
}
local TWO_PLAYERS = "Player 1 drives with W A S D, and player 2 with the arrow keys."

---@type Rule
local race_hud = {
  about = "Follows a car, and shows the laps, the order and the result",
  params = {
    near = { default = 2.6, min = 1, max = 30, about = "The view at rest, in road widths" },
    far = { default = 6, min = 1, max = 60, about = "The view at top speed, in road widths" },
    guide = { default = true, about = "Arrows on the road that turn red when you should brake" },
  },
  keys = { { "c", "watch the next car" } },
}

local function is_over()
  return world.finished or world.data.over
end

---The chosen car, or else the player's, or else the first entry's, or else the leading car on
---the road.
---@param self Self
---@return Racer
local function watched(self)
  local first, leader
  for _, racer in ipairs(world.data.cars) do
    if
      racer.entry == self.entry or not self.entry and (racer.name == "player" or racer.seat == 1)
    then
      return racer
    end
    first = racer.entry == 1 and racer.body and not racer.retired and racer or first
    leader = leader or not is_over() and racer.body and racer
  end
  return first or leader or world.data.cars[1]
end

---@param racer Racer
---@param body Body
---@param middle number? That of its view, on a split screen.
local function announce(racer, body, middle)
  local to_go, laps = world.data.start - world.time, racer.laps
  local _, _, heading = world.track.sample(racer.distance)
  local forward = body.vx * math.cos(heading) + body.vy * math.sin(heading)
  if to_go > -GREEN_FOR then
    panels.lights(to_go)
  elseif racer.lost then
    panels.notice("Off the track", palette.orange, middle)
  elseif forward < -2.5 * body.length then
    panels.notice("Wrong way", palette.red, middle)
  elseif (racer.penalty or 0) >= 0.05 and world.time < racer.penalised_at + LAP_FOR then
    panels.notice(string.format("Penalties: %.1f s", racer.penalty), palette.orange, middle)
  elseif #laps > 0 and world.time < racer.lap_start + LAP_FOR then
    local last = #laps + 1 == world.data.laps and "   Last lap" or ""
    local best = laps[#laps] == format.best_lap(racer)
    panels.notice(format.time(laps[#laps]) .. last, best and palette.green or palette.text, middle)
  end
  if HINTS[body.controller] and racer.progress < 4 * world.track.width then
    panels.hint(players.seated()[2] and TWO_PLAYERS or HINTS[body.controller])
  end
end

function race_hud.key(self, name)
  if name == "c" and world.data.cars then
    self.entry = watched(self).entry % #world.data.cars + 1
  end
end

---A racer's body, unless it has been towed away.
---@param racer Racer?
---@return Body?
local function body_of(racer)
  return racer and racer.body and racer.body.valid and racer.body or nil
end

---The racers that have a view: both players while both have cars, and else the one that is watched.
---@param racer Racer
---@param seated Racer[]
---@return Racer[]
local function in_view(racer, seated)
  local rival = racer.seat and seated[3 - racer.seat]
  if body_of(racer) and body_of(rival) then
    return seated
  end
  return { not body_of(racer) and body_of(rival) and rival or racer }
end

---Gives each of them a camera, side by side. Returns the height of the widest view, in metres.
---@param self Self
---@param racers Racer[]
---@return number
local function aim_cameras(self, racers)
  local cameras, widest = {}, 0
  for _, racer in ipairs(racers) do
    local body = body_of(racer)
    if body then
      local haste = math.min(1, car.speed(body) / body.top_speed)
      local span = world.track.width * math.lerp(self.near, self.far, haste) * WIDENING[#racers]
      table.insert(cameras, { follow = body, span = span })
      widest = math.max(widest, span)
    end
  end
  if is_over() and cameras[2] then
    -- The result lies over the middle, so the two share one view again.
    players.take_in(cameras[1], table.remove(cameras).follow)
    widest = cameras[1].span
  end
  if cameras[1] then
    draw.cameras(cameras)
  end
  return widest
end

function race_hud.draw(self)
  if not world.data.cars then
    return
  end
  local racer, seated = watched(self), players.seated()
  local shown, width, height = in_view(racer, seated), draw.size()
  local span, split = aim_cameras(self, shown), shown[2] ~= nil
  for _, driver in ipairs(shown) do
    local body = body_of(driver)
    if body and self.guide and HINTS[body.controller] then
      guide.draw(body, driver.distance)
    end
  end
  for seat, player in pairs(seated) do
    if body_of(player) then
      local label, color = seated[2] and "P" .. seat or "YOU", player.color --[[@as string]]
      players.mark(player.body, color, label, split and span or nil)
    end
  end
  if split and not is_over() then
    draw.screen()
    draw.rect(width / 2 - 2, 0, 4, height, palette.night)
  end
  if is_over() then
    panels.result(racer)
    return
  end
  if width / #shown >= WITH_STANDINGS then
    panels.standings(racer)
  end
  for place, driver in ipairs(shown) do
    local body, left = body_of(driver), (place - 1) * width / 2
    panels.dashboard(driver, left)
    if body then
      announce(driver, body, split and left + width / 4 or nil)
    end
  end
end

return race_hud
