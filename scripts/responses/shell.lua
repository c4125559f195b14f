-- A shot that is spent on the first thing it meets. What that does is up to the scene: see
-- lib/events. The event's place lies just inside what was hit.

local events = require("lib/events")

-- In metres.
local DEPTH = 0.1

---@type Response
local shell = { about = "Removes its body when it hits, and posts the event 'shell'" }

function shell.react(_, body, other, hit)
  local x, y = hit.x - DEPTH * hit.nx, hit.y - DEPTH * hit.ny
  events.post({ name = "shell", body = body, source = other, x = x, y = y })
  body:remove()
end

return shell
