-- A race's results list these. What happens after a car's race is over does not count.

---@type Response
local tally = { about = "Counts a car's hits on walls and on other cars" }

function tally.react(_self, body, other, hit)
  local data = body.data
  if data.finished or data.retired then
    return
  elseif not other then
    data.wall_hits = (data.wall_hits or 0) + 1
    plot("wall_hit", hit.speed)
  elseif other.data.progress then
    data.car_hits = (data.car_hits or 0) + 1
    plot("car_hit", hit.speed)
  end
end

return tally
