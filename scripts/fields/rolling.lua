-- Drag takes a share of the speed, and so never stops a body. A fourth result from `at` is a steady
-- resistance, like that of cloth or grass: a ball comes to a true stop, and stays there on a slope.

---@type Field
local rolling = {
  about = "Slows grounded bodies steadily, to a dead stop",
  params = { deceleration = { default = 1, min = 0, max = 20, unit = "m/s²" } },
}

function rolling.at(self)
  return 0, 0, 0, math.max(self.deceleration, 0)
end

return rolling
