-- The mouse pulls on a spring, so that a body in the hand still obeys its joints and the walls.

local palette = require("lib/palette")

local REACH = 0.3 -- metres

---@type Rule
local hand = {
  about = "Drag any body with the mouse",
  params = {
    firmness = { default = 12, min = 1, max = 40, unit = "rad/s", about = "How fast it follows" },
  },
  keys = { { "mouse1", "drag a body" } },
}

---@return Body?
local function under_mouse()
  local x, y = input.world_x, input.world_y
  local probe = world.add_pad({ x = x, y = y, radius = REACH, touch = "hull", height = math.huge })
  local bodies = probe:bodies()
  probe:remove()
  for _, body in ipairs(bodies) do
    if body.mass < math.huge then
      return body
    end
  end
  return nil
end

function hand.tick(self)
  -- It lets go during a pause too, or the click that ends one would fling what it held.
  local body = not world.paused and input.pressed("mouse1") and under_mouse()
  if self.spring and (body or not input.down("mouse1") or not self.spring.valid) then
    self.spring:remove()
    self.spring = nil
  end
  if body then
    self.spring = world.add_joint({
      kind = "spring",
      a = body,
      ax = input.world_x,
      ay = input.world_y,
      stiffness = body.mass * self.firmness ^ 2,
      damping = body.mass * self.firmness,
      color = palette.yellow,
    })
  elseif self.spring then
    self.spring:set({ bx = input.world_x, by = input.world_y })
  end
end

return hand
