-- The sounds of bodies, for a scene to call from its `tick`. They only read the world.

-- A change of speed less than this share of the loudest is a push, and not a hit.
local FAINTEST = 0.04
local GEARS = 4

local noises = {}

---Plays `name` for each body that was hit in this tick, louder and brighter for a harder hit.
---@param name string
---@param loudest number The change of speed, in m/s, that gives full volume.
function noises.hits(name, loudest)
  for _, body in ipairs(world.bodies()) do
    local change = body:contributions().collision
    local strength = math.min(1, math.sqrt(change.x ^ 2 + change.y ^ 2) / loudest)
    if strength > FAINTEST then
      sound.play(name, { volume = strength, pitch = 0.85 + 0.3 * strength, x = body.x, y = body.y })
    end
  end
end

---Holds the note of an engine, which climbs through the gears to the body's top speed.
---@param body Body
---@param volume number
function noises.engine(body, volume)
  local pace =
    math.min(0.999, math.sqrt(body.vx ^ 2 + body.vy ^ 2) / math.max(body.top_speed, 1e-6))
  local pitch = 0.8 + 1.2 * pace + 0.7 * (pace * GEARS % 1)
  sound.hold(
    "engine",
    { volume = volume * (0.6 + 0.4 * pace), pitch = pitch, x = body.x, y = body.y }
  )
end

return noises
