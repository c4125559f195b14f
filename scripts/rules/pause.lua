-- The pause menu. A scene that adds it should do nothing in its `tick` while `world.paused`.

local gamepad = require("lib/gamepad")
local menu = require("lib/menu")
local palette = require("lib/palette")

---@type Rule
local pause = {
  about = "Escape pauses, and offers a menu",
  params = { home = { default = "start", about = "The scene of other games; with none it quits" } },
  keys = { { "escape", "pause" } },
}

function pause.tick(self)
  local toggled = input.pressed("escape") or gamepad.pressed("start")
  local chosen = self.menu and self.menu:update()
  if chosen == "Start again" then
    world.load(world.scene, { options = world.data.options })
  elseif chosen == "Other games" then
    world.load(self.home)
  elseif chosen == "Quit" then
    world.quit()
  elseif chosen or toggled then
    local leave = self.home == "" and "Quit" or "Other games"
    local items = { { label = "Go on" }, { label = "Start again" }, { label = leave } }
    self.menu = not self.menu and menu.new(items, { y = 0.1, width = 0.7 }) or nil
    world.pause(self.menu ~= nil)
  end
end

function pause.draw(self)
  if self.menu then
    local width, height = draw.size()
    local x, y, unit = menu.to_screen(0, 0.28)
    draw.screen()
    draw.rect(0, 0, width, height, palette.fade(palette.night, 0.8))
    draw.text(x, y, "Paused", { size = 0.15 * unit, align = "center", bold = true })
    self.menu:draw()
  end
end

return pause
