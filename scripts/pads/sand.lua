-- Every `enter` is followed by one `leave`, so what the first changes the second can put back.

local pad_art = require("lib/pad_art")

---@type PadScript
local sand = {
  about = "Adds to the ground friction of bodies on it",
  params = { friction = { default = 1.2, min = 0, max = 10 } },
}

function sand.init(self)
  self.added = {}
end

function sand.enter(self, body)
  self.added[body.id] = self.friction
  body:set({ ground_friction = body.ground_friction + self.friction })
end

function sand.leave(self, body)
  if body.valid then
    body:set({ ground_friction = math.max(0, body.ground_friction - (self.added[body.id] or 0)) })
  end
  self.added[body.id] = nil
end

function sand.draw(self)
  pad_art.fill(self.pad, "#e6cf94")
end

return sand
