-- Change this file while the game runs, and save.

---@type PadScript
local trampoline = {
  params = { speed = { default = 8, min = 0, max = 30, unit = "m/s" } },
}

function trampoline.enter(self, body)
  body:impulse(0, 0, self.speed * body.mass)
  world.data.jumps = (world.data.jumps or 0) + 1
end

return trampoline
