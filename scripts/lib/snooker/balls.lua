-- Putting snooker balls on the table. A ball is named for its kind: "cue", "red", "pink".

local layout = require("lib/snooker/table")
local referee = require("lib/snooker/referee")

local RADIUS, MASS = layout.BALL_RADIUS, 0.142
local HAIR = 0.001

local balls = {
  COLORS = {
    cue = "#f6f3e8",
    red = "#d4202c",
    yellow = "#f7d038",
    green = "#35c26b",
    brown = "#96582a",
    blue = "#2a6be0",
    pink = "#ff9cbc",
    black = "#1a1b20",
  },
}

---@param kind string
---@param x number
---@param y number
local function place(kind, x, y)
  local law = { "billiard", restitution = layout.BALL_RESTITUTION, friction = layout.BALL_FRICTION }
  world.spawn({
    name = kind,
    x = x,
    y = y,
    radius = RADIUS,
    mass = MASS,
    color = balls.COLORS[kind],
    responses = kind == "cue" and { law, "first_contact" } or { law },
  })
end

---Places a ball at the first free point on the way to the top cushion, or failing that, back.
---@param kind string
---@param x number
---@param y number
local function place_near(kind, x, y)
  for _, limit in ipairs({ layout.HALF_LENGTH, -layout.HALF_LENGTH }) do
    for along = x, limit, HAIR * math.sign(limit) do
      if world.is_free(along, y, RADIUS) then
        return place(kind, along, y)
      end
    end
  end
end

---A colour whose spot is taken goes on the highest that is free.
---@param colour string
local function spot(colour)
  local own = layout.spots[colour]
  for i = #referee.COLOURS + 1, 1, -1 do
    local at = layout.spots[referee.COLOURS[i] or colour]
    if world.is_free(at[1], at[2], RADIUS) then
      return place(colour, at[1], at[2])
    end
  end
  place_near(colour, own[1], own[2])
end

local function place_cue_ball()
  for turn = 0, 50 do
    local x, y = layout.within_d(layout.BAULK - 0.005 * turn, -0.15 * math.cos(turn))
    if world.is_free(x, y, RADIUS) then
      return place("cue", x, y)
    end
  end
end

---Brings back whatever belongs on the table and is not there, highest value first.
---@param frame Frame
function balls.respot(frame)
  for i = #referee.COLOURS, 1, -1 do
    local colour = referee.COLOURS[i]
    if referee.in_play(frame, colour) and not world.find(colour) then
      spot(colour)
    end
  end
  local cue = world.find("cue")
  if frame.in_hand then
    if cue then
      cue:remove()
    end
    place_cue_ball()
  end
end

---A triangle of reds, just behind the pink. As on a real table, they do not quite touch.
---@param count integer
function balls.rack(count)
  local apex, pitch = layout.spots.pink[1] + 2 * RADIUS + HAIR, RADIUS + HAIR / 20
  for row = 0, 4 do
    for seat = 0, math.min(row, count - row * (row + 1) / 2 - 1) do
      place("red", apex + row * math.sqrt(3) * pitch, (2 * seat - row) * pitch)
    end
  end
end

---A ball that only turns on the spot will go nowhere, so nobody waits for it.
---@return boolean
function balls.at_rest()
  for _, ball in ipairs(world.bodies()) do
    local data = ball.data
    if ball.vx ~= 0 or ball.vy ~= 0 or (data.spin_x or 0) ~= 0 or (data.spin_y or 0) ~= 0 then
      return false
    end
  end
  return true
end

return balls
