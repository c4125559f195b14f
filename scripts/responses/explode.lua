-- `react` may change the whole world: here it removes its own body and throws the neighbours.

local effects = require("lib/effects")

---@type Response
local explode = {
  about = "Blows up when hit hard, throwing its neighbours",
  params = {
    trigger = { default = 1, min = 0, max = 50, unit = "m/s", about = "The hit that sets it off" },
    radius = { default = 10, min = 0.1, max = 50, unit = "m" },
    speed = { default = 20, min = 0, max = 100, unit = "m/s", about = "The throw at the centre" },
    lift = { default = 0.35, min = 0, max = 2, about = "The upward throw, as a share of that" },
  },
}

function explode.react(self, body, _other, hit)
  if hit.speed < self.trigger or not body.valid then
    return
  end
  for _, victim in ipairs(world.near(body.x, body.y, self.radius)) do
    local dx, dy = victim.x - body.x, victim.y - body.y
    local distance = math.sqrt(dx * dx + dy * dy)
    if distance > 0 and victim.mass < math.huge then
      local impulse = victim.mass * self.speed * math.max(0, 1 - distance / self.radius)
      victim:impulse(impulse * dx / distance, impulse * dy / distance, impulse * self.lift)
    end
  end
  effects.blast(body.x, body.y, self.radius)
  body:remove()
end

return explode
