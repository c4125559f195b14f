-- Swallows balls, and leaves their names in `world.data.potted` for the scene to judge.

local pad_art = require("lib/pad_art")

---@type PadScript
local pocket = { about = "Removes bodies, and lists them" }

function pocket.enter(self, body)
  world.data.potted = world.data.potted or {}
  table.insert(world.data.potted, body.name or "ball")
  sound.play("pocket", { x = body.x, y = body.y })
  body:remove()
end

function pocket.draw(self)
  pad_art.fill(self.pad, "#07090c")
end

return pocket
