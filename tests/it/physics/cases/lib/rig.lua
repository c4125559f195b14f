-- What the cases share. Only a test file can see `test`, so those that need it are given it.

local rig = { G = 9.81 }

---Empties the world, for the next case of a sweep.
local function clear(test)
  for _, list in ipairs({ world.bodies(), world.pads() }) do
    for _, thing in ipairs(list) do
      thing:remove()
    end
  end
  for _, segment in ipairs(world.walls()) do
    segment.wall:remove()
  end
  world.remove_field("pull")
  world.remove_field("gravity")
  test.step()
end

---Runs `case` on each value, in an empty world.
function rig.sweep(test, values, case)
  for _, value in ipairs(values) do
    case(value)
    clear(test)
  end
end

function rig.rough(friction)
  return { { "bounce", restitution = 0, friction = friction } }
end

function rig.pull(strength)
  world.add_field({ "gravity", as = "pull", strength = 0, y = -strength })
end

---Gravity along -y, and a floor at y = 0.
function rig.side_view()
  rig.pull(rig.G)
  world.add_wall({ x1 = -500, y1 = 0, x2 = 500, y2 = 0 })
end

function rig.crate(x, y, friction, mass)
  return world.spawn({ x = x, y = y, length = 1, mass = mass, responses = rig.rough(friction) })
end

function rig.speed(body)
  return math.sqrt(body.vx ^ 2 + body.vy ^ 2)
end

function rig.below(got, most, what)
  if got ~= got or got >= most then
    error(("%s is %g, which is not below %g"):format(what, got, most), 2)
  end
end

---Kinetic energy, and potential energy in a side view.
function rig.energy()
  local energy = world.energy()
  for _, body in ipairs(world.bodies()) do
    energy = energy + body.mass * rig.G * body.y
  end
  return energy
end

---The mean time between the upward zero crossings of `signal`, over so many ticks.
function rig.period(test, ticks, signal)
  local before, times = signal(), {}
  for _ = 1, ticks do
    test.step()
    local now = signal()
    if before < 0 and now >= 0 then
      table.insert(times, world.time - world.dt * now / (now - before))
    end
    before = now
  end
  return (times[#times] - times[1]) / (#times - 1)
end

return rig
