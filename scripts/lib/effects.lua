-- Visual effects that outlast their cause. A body's scripts go when it does, so these are left in
-- `world.data.effects` for the rule `effects` to draw.

local MOST_AT_ONCE = 40

local effects = {}

---@param effect table
local function show(effect)
  if not world.data.effects then
    world.data.effects = {}
    world.add_rule("effects")
  end
  if #world.data.effects < MOST_AT_ONCE then
    effect.start = world.time
    table.insert(world.data.effects, effect)
  end
end

---A fireball, sparks, a shock wave and a bang.
---@param x number
---@param y number
---@param radius number How far the shock wave goes.
function effects.blast(x, y, radius)
  show({ kind = "blast", x = x, y = y, radius = radius })
  sound.play("blast", { x = x, y = y })
end

---Text that floats up and fades.
---@param x number
---@param y number
---@param text string
function effects.label(x, y, text)
  show({ kind = "label", x = x, y = y, text = text })
end

return effects
