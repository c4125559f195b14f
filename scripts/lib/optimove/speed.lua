-- How fast a line can be driven. Speeds are kept squared, since braking changes the square by
-- the same amount each metre. Grip is a circle: what cornering uses, braking cannot. On tyres the
-- circle is pinched, because the pedals take load off one axle.

local tyres = require("lib/optimove/tyres")

-- For finding the line, the pinched circle is taken to be the ellipse x² + y² + 2 pinch x y = grip²,
-- where the pinch is this share of the car's `transfer`.
local PINCH = 0.8
-- That has a kink where the line is straight. It is rounded off below this share of the grip.
local KINK = 0.15
-- On tyres even a bend that costs no time has this weight, or the line would wriggle where the car
-- is at its top speed.
local LEAST_PRICE = 0.03
-- No bend is weighted less than one of this radius, in car lengths, or hairpins get too pointed.
local TIGHT = 5

local speed = {}

---The highest squared speed at a node that grip can join to `from`, one step away.
---@param from number
---@param step number
---@param curvature number
---@param grip number
---@param pinch number
local function reach(from, step, curvature, grip, pinch)
  local bend = curvature * curvature
  local spare = grip * grip - bend * from * from
  if spare <= 0 then
    return grip / math.abs(curvature)
  elseif pinch > 0 then
    local gain = 2 * step * math.abs(curvature)
    local a, b = 1 + gain * (gain + 2 * pinch), from * math.abs(curvature) * (gain + pinch)
    return from + 2 * step * (math.sqrt(b * b + a * spare) - b) / a
  end
  local turn = 4 * step * step * bend
  return (from + 2 * step * math.sqrt(spare + turn * grip * grip)) / (1 + turn)
end

---The tightest node. Nothing else limits the speed there, so a pass can start from it.
---@param curvature number[]
local function tightest(curvature)
  local node, most = 1, 0
  for i = 1, #curvature do
    if math.abs(curvature[i]) > most then
      node, most = i, math.abs(curvature[i])
    end
  end
  return node, most
end

---The squared speed at each node from which the car can still brake for all that follows.
---@param line Shape
---@param grip number
---@param car? Limits For what its tyres cannot do, if it has any.
---@return number[]
function speed.limits(line, grip, car)
  local step, curvature = line.step, line.curvature
  local n = #step
  local limit = table.create(n, 0)
  local j, most = tightest(curvature)
  limit[j] = grip / most
  for _ = 2, n do
    local i = j > 1 and j - 1 or n
    -- The braking must fit beside the cornering at both ends of the step.
    local spare = math.sqrt(math.max(0, grip * grip - (limit[j] * curvature[j]) ^ 2))
    limit[i] =
      math.min(reach(limit[j], step[i], curvature[i], grip, 0), limit[j] + 2 * step[i] * spare)
    if car and car.chassis then
      limit[i] = tyres.limit(car, line, i, limit[i] / grip, limit[j] / grip) * grip
    end
    j = i
  end
  return limit
end

---A flying lap: the squared speeds, and for each node the neighbour that holds it down, if any.
---@param line Shape
---@param car Limits
---@param start integer The tightest node.
---@param pinch number
local function flying_lap(line, car, start, pinch)
  local step, curvature, grip = line.step, line.curvature, car.grip
  local n = #step
  local squared, cause = table.create(n, car.top_speed ^ 2), table.create(n, 0)
  squared[start] = math.min(squared[start], grip / math.abs(curvature[start]))
  for direction = -1, 1, 2 do
    local from = start
    for _ = 2, n do
      local i = (from + direction - 1) % n + 1
      local most =
        reach(squared[from], step[direction > 0 and from or i], curvature[i], grip, pinch)
      if most < squared[i] then
        squared[i], cause[i] = most, most > squared[from] and from or 0
      end
      from = i
    end
  end
  return squared, cause
end

---The weights for `bend`: the lap time's derivatives by each node's squared curvature and length.
---A slow apex also slows the straight after it and the braking before it, so each node's cost is
---handed back along the chain of neighbours that set its speed.
---@param line Shape
---@param car Limits
---@return number[] per_curvature
---@return number[] per_metre
function speed.prices(line, car)
  local step, curvature = line.step, line.curvature
  local n, start = #step, tightest(curvature)
  local pinch = PINCH * (car.transfer or 0)
  local squared, cause = flying_lap(line, car, start, pinch)
  local per_curvature, per_metre, worth = table.create(n, 0), table.create(n, 0), table.create(n, 0)
  local top, tight = car.top_speed ^ 2, (TIGHT * car.length * car.grip) ^ 1.5
  for i = 1, n do
    per_metre[i] = 1 / math.sqrt(squared[i])
    worth[i] = step[i] * per_metre[i] / (2 * squared[i])
  end
  for direction = -1, 1, 2 do
    local i = (start + direction - 1) % n + 1
    for _ = 2, n do
      local from = (i + direction - 1) % n + 1
      if cause[i] == from then
        local push = (squared[i] - squared[from]) / (2 * step[i] * step[i])
        local across = squared[i] * math.abs(curvature[i])
        local pedal = push + pinch * across / step[i]
        local turn = 1 + pinch * push * step[i] / math.max(across, KINK * car.grip)
        local share = worth[i] / (pedal + 2 * squared[i] * curvature[i] ^ 2 * turn)
        worth[from] = worth[from] + share * pedal
        per_curvature[i] = share * squared[i] ^ 2 * turn
        per_metre[i] = per_metre[i] - share * 2 * pedal * push * step[i]
      end
      i = from
    end
  end
  for i = 1, n do
    if cause[i] == 0 and squared[i] < top then
      per_curvature[i] = worth[i] * squared[i] / (2 * curvature[i] ^ 2)
    end
    if car.chassis then
      local cubed = math.max(LEAST_PRICE * squared[i] * math.sqrt(squared[i]), tight / 4)
      per_curvature[i] = math.max(per_curvature[i], step[i] * cubed / car.grip ^ 2)
    end
  end
  return per_curvature, per_metre
end

return speed
