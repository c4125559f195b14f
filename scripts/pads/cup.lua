-- A golf hole. A slow ball drops, and a fast one is only turned by the lip.

local events = require("lib/events")
local pad_art = require("lib/pad_art")

---@type PadScript
local cup = {
  about = 'Removes a body that is slow enough, and posts the event "holed"',
  params = {
    fastest = { default = 4.5, min = 0, max = 50, unit = "m/s", about = "That still drops" },
    lip = { default = 25, min = 0, max = 200, unit = "m/s²", about = "The pull on the others" },
  },
}

function cup.stay(self, body, dt)
  local pad = self.pad
  if body.vx ^ 2 + body.vy ^ 2 <= self.fastest ^ 2 then
    events.post({ name = "holed", body = body, source = pad, x = pad.x, y = pad.y })
    body:remove()
  elseif body.mass < math.huge then
    local pull = body.mass * self.lip * dt / pad.radius
    body:impulse(pull * (pad.x - body.x), pull * (pad.y - body.y), 0)
  end
end

function cup.draw(self)
  local pad = self.pad
  if pad_art.fill(pad, "#07090c") then
    draw.ring(pad.x, pad.y, pad.radius, "#eef2f7", 2)
  end
end

return cup
