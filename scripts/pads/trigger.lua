-- A goal, a button or a finish line. What it means is up to the scene: see lib/events.

local events = require("lib/events")

---@type PadScript
local trigger = {
  about = "Posts an event when a body comes onto it",
  params = {
    event = "trigger",
    by = { default = "", about = "The name of the only body that counts, if any" },
  },
}

function trigger.enter(self, body)
  if self.by == "" or body.name == self.by then
    events.post({ name = self.event, body = body, source = self.pad, x = body.x, y = body.y })
  end
end

return trigger
