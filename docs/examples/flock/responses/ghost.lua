-- Real birds have a third dimension in which to miss each other.

---@type Response
local ghost = { about = "Passes through everything" }

function ghost.impulse(self)
  return false
end

return ghost
