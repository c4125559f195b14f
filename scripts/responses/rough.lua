-- A response may have both hooks: `impulse` decides the bounce, and `react` hears of it afterwards.

---@type Response
local rough = {
  about = "Bounces with friction, and counts hits in the body's data",
  params = { friction = { default = 0.3, min = 0, max = 2 } },
}

function rough.impulse(self, hit)
  return 2 * hit.mass * hit.speed, self.friction
end

function rough.react(_self, body)
  body.data.hits = (body.data.hits or 0) + 1
end

return rough
