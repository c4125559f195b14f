-- Swallows balls, and leaves their names in `world.data.potted` for the scene to judge.

---@type PadScript
local pocket = { about = "Removes bodies, and lists them" }

function pocket.enter(self, body)
  world.data.potted = world.data.potted or {}
  table.insert(world.data.potted, body.name or "ball")
  sound.play("pocket", { x = body.x, y = body.y })
  body:remove()
end

return pocket
