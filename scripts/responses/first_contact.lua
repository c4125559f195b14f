-- Hits are reported in the order they happen, even within a tick, so the first is truly first.

---@type Response
local first_contact = { about = "Notes in world.data.first_contact the first body it hits" }

function first_contact.react(self, _body, other)
  world.data.first_contact = world.data.first_contact or (other and other.name)
end

return first_contact
