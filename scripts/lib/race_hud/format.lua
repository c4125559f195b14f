-- Times and places, as a race shows them.

local format = {}

---@param seconds number?
---@return string
function format.time(seconds)
  if not seconds then
    return "-:--.--"
  end
  local hundredths = math.round(math.max(0, seconds) * 100)
  return string.format("%d:%05.2f", math.floor(hundredths / 6000), hundredths % 6000 / 100)
end

---@param place integer
---@return string
function format.place(place)
  local teen = place % 100 > 10 and place % 100 < 14
  return place .. (not teen and ({ "st", "nd", "rd" })[place % 10] or "th")
end

---@param racer Racer
---@return string
function format.name(racer)
  local name = racer.name == "player" and "You" or racer.name
  local cut = utf8.offset(name, 24)
  return cut and cut < #name and name:sub(1, cut - 1) .. "…" or name
end

---@param racer Racer
---@return number?
function format.best_lap(racer)
  return #racer.laps > 0 and math.min(table.unpack(racer.laps)) or nil
end

---How far behind the leader a car is. Between the lines that is its lag at the leader's pace.
---@param racer Racer
---@param leader Racer
---@return string
function format.gap(racer, leader)
  if racer.retired then
    return "out"
  elseif racer.body and racer.body.valid and racer.body.fault then
    return "error"
  elseif racer == leader then
    return racer.finished and format.time(racer.finished) or ""
  elseif racer.finished then
    return string.format("+%.2f", racer.finished - leader.finished)
  elseif leader.progress < world.track.length / 20 then
    return ""
  end
  local pace = leader.progress / (world.time - world.data.start)
  return string.format("+%.1f", (leader.progress - racer.progress) / pace)
end

return format
