-- `world.finish` stops the game, and reports give its reason. `hud.ending` puts it on screen.

---@type Response
local game_over = {
  about = "Ends the game when hit",
  params = {
    reason = "crashed",
    trigger = { default = 0, min = 0, max = 100, unit = "m/s", about = "The hit that ends it" },
    by = { default = "", about = "The name of the only body that counts, if any" },
  },
}

function game_over.react(self, body, other, hit)
  -- On a wall there is no `self.body`, and `body` is what hit it.
  local striker = other or (not self.body and body)
  if hit.speed >= self.trigger and (self.by == "" or (striker and striker.name == self.by)) then
    world.finish(self.reason)
  end
end

return game_over
