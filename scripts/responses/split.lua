-- Each hit makes another body that does the same, so a room soon fills.

---@type Response
local split = { about = "Spawns a twin at every hit" }

function split.react(_self, body)
  world.spawn({ x = body.x, y = body.y, vx = -body.vx, vy = body.vy, responses = { "split" } })
end

return split
