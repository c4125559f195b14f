-- Keeps `body.data.damage`, from 0 (as new) to 1 (a wreck). `body.data` is how scripts tell each
-- other about a body: what a wreck means is left to the scene.

local palette = require("lib/palette")

---@type Response
local damage = {
  about = "Takes damage from hard knocks",
  params = {
    harmless = { default = 2, min = 0, max = 50, unit = "m/s", about = "A jolt that does nothing" },
    toughness = { default = 80, min = 1, max = 1000, unit = "m/s", about = "Jolts to a wreck" },
    bar = { default = true, about = "Show a health bar" },
  },
}

function damage.react(self, body, _other, hit)
  -- The change of speed is what hurts, so the lighter of two bodies comes off worse.
  local harm = math.max(0, hit.impulse / body.mass - self.harmless) / self.toughness
  body.data.damage = math.min(1, (body.data.damage or 0) + harm)
end

function damage.draw(self)
  local body = self.body
  local health = 1 - (body and body.data.damage or 0)
  if self.bar and health > 0 and health < 1 then
    local x, y = draw.pose(body)
    local half, thickness = 0.8 * body.radius, 0.18 * body.radius
    y = y + 1.2 * body.radius
    draw.rect(x - half, y, 2 * half, thickness, palette.panel)
    draw.rect(x - half, y, 2 * half * health, thickness, palette.health(health))
  end
end

return damage
