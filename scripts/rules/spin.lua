-- `lib/billiards` adds this rule at the first stroke or hit.

local billiards = require("lib/billiards")

---@type Rule
local spin = { about = "Writes to billiard balls the spin that the cloth has left them" }

function spin.tick()
  billiards.write_all()
end

return spin
