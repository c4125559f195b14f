-- Gravity for a game that is seen from the side.

---@type Field
local downward = {
  about = "Pulls every body down the screen",
  params = { strength = { default = 9.81, min = 0, max = 50, unit = "m/s²" } },
}

function downward.uniform(self)
  return 0, -self.strength, 0
end

return downward
