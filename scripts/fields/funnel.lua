-- The floor as a shallow cone: the same pull toward its tip from everywhere.

---@type Field
local funnel = {
  about = "Pulls bodies toward a point, however far away they are",
  params = {
    x = { default = 0, unit = "m", point = "y" },
    y = { default = 0, unit = "m" },
    strength = { default = 5, min = -50, max = 50, unit = "m/s²" },
  },
}

function funnel.at(self, body)
  local dx, dy = self.x - body.x, self.y - body.y
  local distance = math.sqrt(dx * dx + dy * dy)
  if distance == 0 then
    return 0, 0, 0
  end
  local strength = self.strength
  return strength * dx / distance, strength * dy / distance, 0
end

return funnel
