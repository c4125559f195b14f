-- A pinball bumper: however gently it is touched, it hits back.

---@type Response
local kicker = {
  about = "Throws back whatever hits it",
  params = { speed = { default = 10, min = 0, max = 50, unit = "m/s", about = "What it adds" } },
}

function kicker.react(self, body, other, hit)
  -- The normal points toward `body`, which on a wall is what hit it.
  local striker = other or (not self.body and body)
  if striker and striker.mass < math.huge then
    local impulse = striker.mass * (other and -self.speed or self.speed)
    striker:impulse(impulse * hit.nx, impulse * hit.ny, 0)
  end
end

return kicker
