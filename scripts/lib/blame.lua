-- Which of two cars is to blame for a contact between them. `rules/stewards` asks.

local blame = {}

---One car in the tick of a contact.
---@class Party
---@field racer Racer
---@field body Body
---@field push_x number The change of velocity that its contacts made in this tick.
---@field push_y number

---How far a body reaches from its centre along a unit vector.
---@param body Body
---@param nx number
---@param ny number
local function reach(body, nx, ny)
  if body.hull ~= "box" then
    return body.radius
  end
  local cos, sin = math.cos(body.angle), math.sin(body.angle)
  return (body.length * math.abs(nx * cos + ny * sin) + body.width * math.abs(ny * cos - nx * sin))
    / 2
end

---The space between two bodies, and the direction across it from `a` to `b`.
---@param a Body
---@param b Body
---@return number gap
---@return number nx
---@return number ny
function blame.gap(a, b)
  local dx, dy = b.x - a.x, b.y - a.y
  local most, best_x, best_y = -math.huge, 1, 0
  local sides = { a.angle, a.angle + math.pi / 2, b.angle, b.angle + math.pi / 2 }
  for _, angle in ipairs(a.hull == "box" and sides or { math.atan2(dy, dx) }) do
    local nx, ny = math.cos(angle), math.sin(angle)
    local apart = dx * nx + dy * ny
    local gap = math.abs(apart) - reach(a, nx, ny) - reach(b, nx, ny)
    if gap > most then
      most, best_x, best_y = gap, nx * math.sign(apart), ny * math.sign(apart)
    end
  end
  return most, best_x, best_y
end

---Its speed along the road and to the left, before the contact.
---@param party Party
---@param heading number
local function approach(party, heading)
  local vx, vy = party.body.vx - party.push_x, party.body.vy - party.push_y
  local cos, sin = math.cos(heading), math.sin(heading)
  return vx * cos + vy * sin, vy * cos - vx * sin
end

---Whether `front` has only just come across into the path of `rear`.
---@param front Party
---@param rear Party
local function has_cut_in(front, rear)
  local was_apart = front.racer.earlier_offset - rear.racer.earlier_offset
  local front_move = (front.racer.earlier_offset - front.racer.offset) * math.sign(was_apart)
  local rear_move = (rear.racer.offset - rear.racer.earlier_offset) * math.sign(was_apart)
  return math.abs(was_apart) > front.body.width and front_move > math.abs(rear_move)
end

---The share of the blame that is `a`'s, from 0 to 1.
---@param a Party
---@param b Party
---@return number
function blame.share(a, b)
  local _, _, heading = world.track.sample(a.racer.distance)
  local a_along, a_across = approach(a, heading)
  local b_along, b_across = approach(b, heading)
  local backward = -a.body.length / 4
  if (a_along < backward) ~= (b_along < backward) then
    return a_along < backward and 1 or 0
  end

  local _, nx, ny = blame.gap(a.body, b.body)
  local ahead = nx * math.cos(heading) + ny * math.sin(heading)
  local left = ny * math.cos(heading) - nx * math.sin(heading)
  if ahead > math.abs(left) then
    return has_cut_in(b, a) and 0 or 1
  elseif -ahead > math.abs(left) then
    return has_cut_in(a, b) and 1 or 0
  end
  -- Side by side, each answers for how fast it was moving toward the other.
  local mine, theirs = math.max(0, a_across * left), math.max(0, -b_across * left)
  return mine + theirs > 0 and mine / (mine + theirs) or 0.5
end

return blame
