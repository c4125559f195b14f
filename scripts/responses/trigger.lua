-- A target or a switch. What a hit means is up to the scene: see lib/events.

local events = require("lib/events")

---@type Response
local trigger = { about = "Posts an event when hit", params = { event = "trigger" } }

function trigger.react(self, body, other, hit)
  -- On a wall there is no `self.body`, and `body` is what hit it.
  local striker = other or (not self.body and body)
  if striker then
    local source = self.body or hit.wall
    events.post({ name = self.event, body = striker, source = source, x = hit.x, y = hit.y })
  end
end

return trigger
