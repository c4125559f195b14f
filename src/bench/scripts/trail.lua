-- Stored data that grows for ever: each body keeps every place that it has been.

local trail = { scenes = "gas" }

function trail.tick()
  for _, body in ipairs(world.bodies()) do
    body.data.trail = body.data.trail or {}
    table.insert(body.data.trail, { x = body.x, y = body.y })
  end
end

return trail
