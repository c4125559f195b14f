-- The fighting: tanks, their shells, and the waves of enemies. All that it keeps is in `world.data`.

local art = require("lib/tanks/art")
local driving = require("lib/tanks/driving")
local events = require("lib/events")
local field = require("lib/tanks/field")

---@class TankPlayer
---@field lives integer
---@field tank Body?

local KINDS = {
  yellow = { armour = 1, reload = 0.35, shell = 14 },
  blue = { armour = 1, reload = 0.35, shell = 14 },
  scout = { armour = 1, reload = 1.5, shell = 7, speed = 2.8, points = 100 },
  heavy = { armour = 3, reload = 1.1, shell = 9, speed = 1.8, points = 300 },
}
local SEATS = { "yellow", "blue" }
-- In seconds: the sparkle before a tank appears, a new tank's safety, the gap between two enemies,
-- the calm before a wave, and the fuse of a barrel that another has set off.
local ARRIVAL, SHIELD, GAP, CALM, FUSE = 1, 2.5, 1.4, 2.5, 0.15
local MOST_ENEMIES, SHELL_RADIUS = 8, 3 / 16

local battle = {}

---@param kind string
---@param place MapObject
---@param delay number
---@param seat integer?
local function send(kind, place, delay, seat)
  local arrival = { kind = kind, x = place.x, y = place.y, seat = seat, at = world.time + delay }
  table.insert(world.data.arrivals, arrival)
end

---@param arrival table
local function spawn(arrival)
  local kind, seat = KINDS[arrival.kind], arrival.seat
  local tank = world.spawn({
    name = arrival.kind,
    x = arrival.x,
    y = arrival.y,
    angle = seat and math.pi / 2 or -math.pi / 2,
    radius = art.TANK_RADIUS,
    mass = 1000 * kind.armour,
    grip = 40,
    group = seat and "player" or "enemy",
    controller = seat and "tank_crew" or { "tank_hunter", speed = kind.speed },
    responses = { { "bounce", restitution = 0 } },
    data = { seat = seat, armour = kind.armour, travelled = 0, loaded_at = world.time + 0.3 },
  })
  if seat then
    world.data.players[seat].tank, tank.data.safe_until = tank, world.time + SHIELD
  end
end

---@param x number
---@param y number
---@param size number
local function flash(x, y, size)
  table.insert(world.data.blasts, { x = x, y = y, size = size, at = world.time })
end

---@param tank Body
---@param damage integer
local function hurt(tank, damage)
  local data = tank.data
  if not (tank.valid and data.armour) or world.time < (data.safe_until or 0) then
    return
  end
  data.armour, data.hurt_at = data.armour - damage, world.time
  if data.armour > 0 then
    return sound.play("bell", { volume = 0.4, pitch = 0.7, x = tank.x, y = tank.y })
  end
  flash(tank.x, tank.y, 2)
  sound.play("blast", { pitch = 1.3, x = tank.x, y = tank.y })
  world.data.score = world.data.score + (KINDS[tank.name].points or 0)
  local player = world.data.players[data.seat or 0]
  if player then
    player.lives, player.tank = player.lives - 1, nil
    if player.lives > 0 then
      send(SEATS[data.seat], field.places("start")[data.seat], 2 * ARRIVAL, data.seat)
    end
  end
  tank:remove()
end

---@param column integer
---@param row integer
local function strike(column, row)
  local wall = field.strike(column, row)
  if wall and wall.blast then
    local fuse = { column = column, row = row, reach = wall.blast, at = world.time + FUSE }
    table.insert(world.data.fuses, fuse)
  end
  return wall
end

---@param fuse table
local function blow_up(fuse)
  local x, y = world.data.map:to_world(fuse.column, fuse.row)
  flash(x, y, 2 * fuse.reach)
  sound.play("blast", { x = x, y = y })
  for _, body in ipairs(world.near(x, y, fuse.reach)) do
    hurt(body, 3)
  end
  for column = fuse.column - 1, fuse.column + 1 do
    for row = fuse.row - 1, fuse.row + 1 do
      strike(column, row)
      strike(column, row)
    end
  end
end

---@type table<string, fun(self: Self, event: Event)>
local on = {}

function on.shell(_, event)
  flash(event.x, event.y, 1)
  if event.source then
    hurt(event.source, 1)
  else
    local broke = strike(world.data.map:to_cell(event.x, event.y))
    sound.play(broke and "bump" or "click", { volume = 0.6, x = event.x, y = event.y })
  end
end

---Whether an enemy has a player in its sights, or a wall that breaks right before it.
---@param tank Body
local function has_target(tank)
  local ray = { radius = SHELL_RADIUS, ignores = { "shell", "pond", "enemy" } }
  local distance, seen, nx, ny = world.raycast(tank.x, tank.y, tank.angle, 9, ray)
  if seen or not distance or distance > 0.6 then
    return seen ~= nil
  end
  local x, y = tank.x + distance * math.cos(tank.angle), tank.y + distance * math.sin(tank.angle)
  return field.breakable(world.data.map:to_cell(x - nx / 2, y - ny / 2)) ~= nil
end

---@param tank Body
local function fire(tank)
  local kind, cos, sin = KINDS[tank.name], math.cos(tank.angle), math.sin(tank.angle)
  -- It starts inside its tank, so that it cannot start beyond a wall.
  local ahead = art.TANK_RADIUS - SHELL_RADIUS - 0.05
  world.spawn({
    x = tank.x + ahead * cos,
    y = tank.y + ahead * sin,
    vx = kind.shell * cos,
    vy = kind.shell * sin,
    angle = tank.angle,
    radius = SHELL_RADIUS,
    group = "shell",
    ignores = { tank.group, "pond" },
    sprite = art.SHELL,
    responses = { "bounce", "shell" },
  })
  tank.data.loaded_at = world.time + kind.reload
  sound.play(
    "bump",
    { volume = 0.5, pitch = tank.data.seat and 1.8 or 1.2, x = tank.x, y = tank.y }
  )
end

---Rolls a tank's treads by how far it has gone. It blinks while it is safe, and when it is hit.
---@param tank Body
local function dress(tank)
  local data = tank.data
  local pace = math.sqrt(tank.vx ^ 2 + tank.vy ^ 2) + math.abs(tank.spin) * tank.radius
  data.travelled = data.travelled + pace * world.dt / 2
  local blinks = world.time < (data.safe_until or 0) and world.time % 0.2 < 0.1
  local color = blinks and "#ffffff70" or world.time < (data.hurt_at or -1) + 0.12 and "#ff6050"
  local options = { smooth = false, color = color or nil }
  tank:set({ sprite = art.TANKS[tank.name]:sprite(art.SHEET, data.travelled, options) })
end

---Sends this wave's next enemy, or starts the next wave.
---@param enemies integer How many are on the field.
local function reinforce(enemies)
  local data = world.data
  if data.waiting == 0 and enemies == 0 then
    data.wave = data.wave + 1
    data.waiting, data.next_at = (2 + data.wave) * #data.players, world.time + CALM
    data.announced_until = data.next_at
    sound.play("chime")
  elseif data.waiting > 0 and enemies < MOST_ENEMIES and world.time >= data.next_at then
    local gates, heavy = field.places("gate"), math.random() < 0.12 * (data.wave - 1)
    send(heavy and "heavy" or "scout", gates[data.waiting % #gates + 1], ARRIVAL)
    data.waiting, data.next_at = data.waiting - 1, world.time + GAP
  end
end

---Takes out of a list, and returns, the entries whose time came at least `age` seconds ago.
---@param list { at: number }[]
---@param age number
---@param is_ready? fun(entry: table): boolean
---@return table[]
local function take_due(list, age, is_ready)
  local due = {}
  for i = #list, 1, -1 do
    if world.time >= list[i].at + age and (not is_ready or is_ready(list[i])) then
      table.insert(due, table.remove(list, i))
    end
  end
  return due
end

---@param players integer
---@param lives integer
function battle.begin(players, lives)
  local data = world.data
  data.score, data.wave, data.waiting = 0, 0, 0
  data.players, data.arrivals, data.blasts, data.fuses = {}, {}, {}, {}
  for seat = 1, players do
    data.players[seat] = { lives = lives }
    send(SEATS[seat], field.places("start")[seat], ARRIVAL / 2, seat)
  end
end

---@param self Self
function battle.tick(self)
  local data, enemies = world.data, 0
  events.handle(self, on)
  for _, fuse in ipairs(take_due(data.fuses, 0)) do
    blow_up(fuse)
  end
  take_due(data.blasts, art.BLAST.length)
  local function has_room(arrival)
    return world.is_free(arrival.x, arrival.y, art.TANK_RADIUS)
  end
  for _, arrival in ipairs(take_due(data.arrivals, 0, has_room)) do
    spawn(arrival)
  end
  for _, arrival in ipairs(data.arrivals) do
    enemies = enemies + (arrival.seat and 0 or 1)
  end
  for _, tank in ipairs(world.bodies()) do
    if KINDS[tank.name] then
      local seat, loaded = tank.data.seat, world.time >= tank.data.loaded_at
      enemies = enemies + (seat and 0 or 1)
      if loaded and (seat and driving.fires(seat) or not seat and has_target(tank)) then
        fire(tank)
      end
      dress(tank)
    end
  end
  reinforce(enemies)
end

---Whether every player is out of lives, and the smoke has cleared.
---@return boolean
function battle.is_lost()
  for _, player in ipairs(world.data.players) do
    if player.lives > 0 then
      return false
    end
  end
  return #world.data.blasts == 0
end

function battle.draw()
  draw.world()
  for _, arrival in ipairs(world.data.arrivals) do
    if world.time > arrival.at - ARRIVAL then
      art.ARRIVAL:draw(art.SHEET, arrival.x, arrival.y, 1, 0, world.time, art.CRISP)
    end
  end
  for _, blast in ipairs(world.data.blasts) do
    art.BLAST:draw(art.SHEET, blast.x, blast.y, blast.size, 0, world.time - blast.at, art.CRISP)
  end
end

return battle
