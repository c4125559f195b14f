-- Adds to `world.data.score`. `world.data` is shared by all scripts, and `carom run` prints it.

local effects = require("lib/effects")

---@type Response
local score = {
  about = "Scores points when hit",
  params = {
    points = { default = 1, min = -1000, max = 1000, step = 1 },
    by = { default = "", about = "The name of the only body that counts, if any" },
  },
}

function score.react(self, body, other, hit)
  -- On a wall there is no `self.body`, and `body` is what hit it.
  local striker = other or (not self.body and body)
  if self.by == "" or (striker and striker.name == self.by) then
    world.data.score = (world.data.score or 0) + self.points
    effects.label(hit.x, hit.y, string.format("%+g", self.points))
    sound.play("chime", { volume = 0.6, x = hit.x, y = hit.y })
  end
end

return score
