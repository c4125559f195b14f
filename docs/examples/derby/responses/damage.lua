-- Wraps the built-in `damage`: a car's ends are armoured, so the way to win is to hit sides.
-- In a file that replaces another, requiring its own path gives the one replaced.

local plain = require("responses/damage") --[[@as table]]

local ARMOUR = 0.5 -- the share of a blow that the bumpers soak up

---@type Response
local damage = table.clone(plain)

function damage.react(self, body, other, hit)
  local end_on = math.abs(hit.nx * math.cos(body.angle) + hit.ny * math.sin(body.angle)) > 0.8
  local felt = end_on and (1 - ARMOUR) * hit.impulse or hit.impulse
  plain.react(self, body, other, { impulse = felt })
end

return damage
