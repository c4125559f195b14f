-- Pulls every body toward the ground. Change the number and save: a ball in the air feels it.

---@type Field
local gravity = {
  params = {
    strength = { default = 9.81, min = -50, max = 50, unit = "m/s²" },
    x = {
      default = 0,
      min = -50,
      max = 50,
      unit = "m/s²",
      about = "Tilts the table",
      vector = "y",
    },
    y = { default = 0, min = -50, max = 50, unit = "m/s²", about = "Tilts the table" },
  },
}

function gravity.uniform(self)
  return self.x, self.y, -self.strength
end

return gravity
