-- The sprite workloads. `benches/sprites.py` draws the same with SDL.

local scene = { params = { work = "floor" } }

function scene.draw(self)
  local sprite, frame, crisp = draw.sprite, world.tick, { smooth = false }
  draw.screen()
  if self.work == "floor" or self.work == "smooth-floor" then
    local options = self.work == "floor" and crisp or nil
    for i = 0, 143 do
      sprite("tile", i % 16 * 80 + 40, math.floor(i / 16) * 80 + 40, 80, 0, options)
    end
  else
    local turn = self.work == "swarm" and 0 or 0.01
    local options = self.work == "turned-swarm" and crisp or nil
    for i = 1, 10000 do
      local x, y = (i * 7919 + frame) % 1249 + 16, (i * 104729 + frame) % 683 + 16
      sprite("ball", x, y, 32, turn * (i + frame), options)
    end
  end
end

return scene
