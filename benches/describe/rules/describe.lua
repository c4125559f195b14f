-- Writes down the world that a scene has built, so that Box2D can be given the same.

local BODY_KEYS = { "x", "y", "angle", "vx", "vy", "spin", "mass" }
local JOINT_KEYS = { "ax", "ay", "bx", "by", "length", "min", "max", "speed", "torque" }

---@type Rule
local describe = { scenes = { "stacks", "gas" } }

---Its shapes about its centre of mass. Each is every point within `radius` of its `points`.
---@param body Body
---@return table[]
local function shapes_of(body)
  if body.hull == "sphere" then
    return { { points = { 0, 0 }, radius = body.radius } }
  elseif body.hull == "box" then
    local x, y = body.length / 2, body.width / 2
    return { { points = { x, y, -x, y, -x, -y, x, -y }, radius = 0 } }
  elseif body.shapes then
    return body.shapes
  end
  local points, furthest = assert(body.points), 0
  for i = 1, #points, 2 do
    furthest = math.max(furthest, math.sqrt(points[i] ^ 2 + points[i + 1] ^ 2))
  end
  return { { points = points, radius = body.radius - furthest } }
end

function describe.init(self)
  local bodies = {}
  for i, body in ipairs(world.bodies()) do
    bodies[i] = { shapes = shapes_of(body), grouped = body.group ~= nil }
    for _, key in ipairs(BODY_KEYS) do
      bodies[i][key] = body[key]
    end
  end
  local joints = {}
  for i, joint in ipairs(world.joints()) do
    joints[i] = { a = joint.a.id, b = joint.b and joint.b.id }
    for _, key in ipairs(JOINT_KEYS) do
      joints[i][key] = joint[key]
    end
  end
  local walls = {}
  for i, wall in ipairs(world.walls()) do
    walls[i] = { wall.x1, wall.y1, wall.x2, wall.y2 }
  end
  self.layout = { bodies = bodies, joints = joints, walls = walls }
end

function describe.tick(self)
  world.data.layout = self.layout
end

return describe
