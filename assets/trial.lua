-- What `carom check` tries a script on. This rule joins a scene and, well away from what is
-- there, builds a rig in which every hook of the script is called within a second.
-- `world.data.trial` names the script, and may hold data that the rest of its mod would give it.

local FAR = 5000
local MOST_LENDERS = 200
local VEHICLE_TICK = 60

---A script may count on data that its scene gives to bodies or pads, so the rig borrows some.
---@param lenders Body[]|Pad[]
local function borrowed_data(lenders)
  local data = table.clone(world.data.trial.for_things)
  for i = math.min(#lenders, MOST_LENDERS), 1, -1 do
    for key, value in pairs(lenders[i].data) do
      data[key] = value
    end
  end
  return data
end

---A ball and a box that meet, and a ball that flies into a wall.
---@param extras BodySpec
local function add_bodies(extras)
  local data = borrowed_data(world.bodies())
  world.add_wall({ x1 = FAR + 4, y1 = 3, x2 = FAR + 4, y2 = 9 })
  for _, spec in ipairs({
    { name = "player", x = FAR - 3, vx = 10, radius = 0.5, mass = 2 },
    { x = FAR + 3, y = 0.2, vx = -2, length = 2, width = 1, height = 1, mass = 3 },
    { x = FAR, y = 6, z = 0.1, vx = 10, vz = -1, radius = 0.5 },
  }) do
    for key, value in pairs(extras) do
      spec[key] = value
    end
    spec.data = data
    world.spawn(spec)
  end
end

---@type table<string, fun(name: string)>
local rigs = {}

function rigs.field(name)
  add_bodies({ fields = { name } })
end

function rigs.controller(name)
  for _, body in ipairs(world.bodies()) do
    if body.controller then
      return body:set({ controller = name })
    end
  end
  add_bodies({ controller = name })
end

---It gets each sort of command: a velocity, pedals, and none.
function rigs.vehicle(name)
  add_bodies({ vehicle = name })
  for row, controller in ipairs({ "constant", "(trial)" }) do
    world.spawn({ x = FAR, y = -20 * row, length = 2, vehicle = name, controller = controller })
  end
end

function rigs.pad(name)
  local data = borrowed_data(world.pads())
  world.add_pad({ script = name, x = FAR - 1, y = 0, radius = 0.8, data = data })
  add_bodies({})
end

function rigs.response(name)
  add_bodies({ responses = { name } })
end

function rigs.rule(name)
  add_bodies({})
  world.add_rule(name)
end

---@type Rule
local trial = { scenes = "*" }

function trial.tick(self)
  if not self.built then
    self.built = true
    for key, value in pairs(world.data.trial.for_world) do
      if world.data[key] == nil then
        world.data[key] = value
      end
    end
    rigs[world.data.trial.kind](world.data.trial.name)
  end
  -- A controller that has both hooks is asked to `drive` only in a vehicle.
  if world.tick == VEHICLE_TICK and world.data.trial.drives then
    for _, body in ipairs(world.bodies()) do
      if body.controller == world.data.trial.name and not body.vehicle then
        body:set({ vehicle = "car" })
      end
    end
  end
end

return trial
