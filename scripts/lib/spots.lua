-- Finds room for new things. A spot with no wall between it and a body is on the same side of
-- the walls, so this works in any arena and on any track without knowing its shape.

local TRIES = 300
local WALLS_ONLY = { bodies = false }

local spots = {}

---@alias Viewpoint { x: number, y: number, vx: number, vy: number, angle: number, radius: number }

---The direction of travel and the speed. At rest, the way it faces.
---@param from Body|Viewpoint
local function course(from)
  local speed = math.sqrt(from.vx ^ 2 + from.vy ^ 2)
  return speed > 0 and math.atan2(from.vy, from.vx) or from.angle, speed
end

---The point `distance` away, or `margin` short of the first wall.
---@param from Body|Viewpoint
---@param angle number
---@param distance number
---@param margin number
local function toward(from, angle, distance, margin)
  local wall = world.raycast(from.x, from.y, angle, distance + margin, WALLS_ONLY)
  distance = wall and math.max(0, wall - margin) or distance
  return from.x + distance * math.cos(angle), from.y + distance * math.sin(angle)
end

---A spot in a body's path, about half a second away.
---@param from Body|Viewpoint
---@param radius number
---@return number x
---@return number y
function spots.ahead(from, radius)
  local angle, speed = course(from)
  return toward(from, angle, from.radius + 1.5 * radius + speed / 2, radius)
end

---A random empty spot. The search starts in front of the body, and widens.
---@param from Body|Viewpoint
---@param radius number
---@return number? x Nil if there is no room.
---@return number? y
function spots.free(from, radius)
  local heading, speed = course(from)
  for try = 1, TRIES do
    local angle = heading + (2 * math.random() - 1) * math.min(math.pi, 0.5 * try)
    local distance = from.radius + speed / 2 + radius * (3 + (10 + try / 3) * math.random())
    local x, y = toward(from, angle, distance, 2 * radius)
    if world.is_free(x, y, 1.1 * radius) then
      return x, y
    end
  end
  return nil, nil
end

return spots
