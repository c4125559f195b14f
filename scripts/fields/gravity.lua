-- Pulls every body toward the ground. Change the number and save: a ball in the air feels it.

---@type Field
local gravity = {
  params = { strength = { default = 9.81, min = 0, max = 50, unit = "m/s²" } },
}

function gravity.uniform(self)
  return 0, 0, -self.strength
end

return gravity
