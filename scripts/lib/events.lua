-- How the things of a level tell the scene what has happened, so that all the rules of a game can
-- be in one file. `pads/trigger` and `responses/trigger` post; the scene handles.

-- If nothing handles them, no more than this many wait.
local MOST = 256

---@class Event
---@field name string
---@field body Body What came onto the pad, or did the hitting.
---@field source Pad|Body|any The pad, body or wall that it met.
---@field x number
---@field y number

local events = {}

---@param event Event
function events.post(event)
  world.data.events = world.data.events or {}
  if #world.data.events < MOST then
    table.insert(world.data.events, event)
  end
end

---Calls `handlers[name](self, event)` for each event posted since last time, in order.
---@param self Self
---@param handlers table<string, fun(self: Self, event: Event)>
function events.handle(self, handlers)
  local posted = world.data.events
  world.data.events = nil
  for _, event in ipairs(posted or {}) do
    if handlers[event.name] then
      handlers[event.name](self, event)
    end
  end
end

return events
