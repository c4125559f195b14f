-- Each agent runs its side's captain, who kicks as the computer would. The first goal ends the episode.
-- Both see the pitch as if they were attacking to the right, so one policy can play either side.

local PLAYERS = { "captain", "winger", "keeper" }
local OTHER, SIGN = { red = "blue", blue = "red" }, { red = 1, blue = -1 }
-- Observations are divided by REACH, in m, and PACE, in m/s. RUN is a captain's speed.
local REACH, PACE, RUN = 20, 20, 9

---@type Task
local football = {
  about = "Score the first goal, as the captain of a side",
  scene = "football",
  agents = { "red", "blue" },
  actions = { { -1, 1 }, { -1, 1 } },
  ticks = 4,
  seconds = 60,
}

function football.act(_self, action, agent)
  local captain = assert(world.find(agent .. " captain"))
  local speed = world.data.playing and SIGN[agent] * RUN or 0
  speed = speed / math.max(1, math.sqrt(action[1] ^ 2 + action[2] ^ 2))
  captain.data.vx, captain.data.vy = speed * action[1], speed * action[2]
  if captain.controller ~= "agent" then
    captain:set({ controller = "agent" })
  end
end

function football.tick()
  if world.data.goals.red + world.data.goals.blue > 0 then
    world.finish("goal")
  end
end

function football.observe(_self, agent)
  local seen, sign = {}, SIGN[agent]
  local function see(name)
    local body = assert(world.find(name))
    for _, value in ipairs({ body.x / REACH, body.y / REACH, body.vx / PACE, body.vy / PACE }) do
      table.insert(seen, sign * value)
    end
  end
  see("ball")
  for _, team in ipairs({ agent, OTHER[agent] }) do
    for _, player in ipairs(PLAYERS) do
      see(team .. " " .. player)
    end
  end
  return seen
end

function football.reward(_self, agent)
  return world.data.goals[agent] - world.data.goals[OTHER[agent]]
end

return football
