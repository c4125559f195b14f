-- Does what a task has left in its body's data: `steer` and `accel`, or `vx` and `vy`.

---@type Controller
local agent = { about = "Obeys a task that is being learnt" }

function agent.drive(_self, body)
  return body.data.steer or 0, body.data.accel or 0
end

function agent.update(_self, body)
  return body.data.vx or 0, body.data.vy or 0
end

return agent
