local driving = require("lib/tanks/driving")

---@type Controller
local crew = {
  about = "A player's tank, in the scene tanks",
  params = { speed = { default = 4.2, min = 0, max = 12, unit = "m/s" } },
}

function crew.update(self, body)
  if not body.data.seat then
    return 0, 0
  end
  local x, y = driving.wanted(body.data.seat)
  return driving.toward(body, x, y, self.speed)
end

return crew
