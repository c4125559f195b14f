-- A column of buttons and settings, for the keys, the mouse and gamepads. It is laid out in the
-- mouse's own unit, half window heights from the centre with y up, so it fits any window.
--
--   self.menu = menu.new({ { label = "Play" }, { label = "Level", choices = { "Easy", "Hard" } } })
--   if self.menu:update() == "Play" then start(self.menu:value("Level")) end   -- in tick
--   self.menu:draw()                                                           -- in draw

local gamepad = require("lib/gamepad")
local palette = require("lib/palette")

---@class MenuItem
---@field label string
---@field choices? Value[] They make it a setting. With none it is a button.
---@field value? Value The choice that it starts on, if not the first.

-- A row's height, and how far a setting's arrows are from the right edge.
local ROW, BACK, ONWARD = 0.125, 0.44, 0.06

local menu = {}

---@class Menu
---@field rows { label: string, choices: Value[]?, at: integer }[]
---@field selected integer
---@field x number The middle of its top edge.
---@field y number
---@field width number
---@field mouse number[] Where the cursor last was.
---@field stick table How the gamepads were last pushed.
local Menu = {}
Menu.__index = Menu

---@param items MenuItem[]
---@param place? { x: number?, y: number?, width: number? } By default it is in the middle.
---@return Menu
function menu.new(items, place)
  local rows = {}
  for i, item in ipairs(items) do
    local at = item.value ~= nil and table.find(item.choices or {}, item.value) or 1
    rows[i] = { label = item.label, choices = item.choices, at = at }
  end
  place = place or {}
  -- A stick that is already pushed must not move the selection.
  local stick = {}
  gamepad.step(stick)
  return setmetatable({
    rows = rows,
    selected = 1,
    x = place.x or 0,
    y = place.y or #rows * ROW / 2,
    width = place.width or 0.9,
    mouse = { input.mouse_x, input.mouse_y },
    stick = stick,
  }, Menu)
end

---The present choice of the setting with this label.
---@param label string
---@return any
function Menu:value(label)
  for _, row in ipairs(self.rows) do
    if row.label == label and row.choices then
      return row.choices[row.at]
    end
  end
  error(string.format("the menu has no setting '%s'", label), 2)
end

---@param arrow string
---@param place string
local function tapped(arrow, place)
  return (input.pressed(arrow) or input.pressed(place)) and 1 or 0
end

---The number of the row under the cursor, if there is one.
---@param self Menu
---@return integer?
local function pointed_at(self)
  local number = math.ceil((self.y - input.mouse_y) / ROW)
  return math.abs(input.mouse_x - self.x) < self.width / 2 and self.rows[number] and number or nil
end

---Acts on this tick's input. Returns the label of a button pressed, or of a setting changed.
---@return string?
function Menu:update()
  local before, pointed = self.selected, pointed_at(self)
  local clicked = pointed and input.pressed("mouse1")
  -- A cursor that lies still must not undo what the keys do.
  if pointed and (clicked or input.mouse_x ~= self.mouse[1] or input.mouse_y ~= self.mouse[2]) then
    self.selected = pointed
  end
  self.mouse[1], self.mouse[2] = input.mouse_x, input.mouse_y
  local across, up = gamepad.step(self.stick)
  local down = tapped("down", "@s") - tapped("up", "@w") - up
  self.selected = (self.selected - 1 + down) % #self.rows + 1

  local row, step = self.rows[self.selected], tapped("right", "@d") - tapped("left", "@a") + across
  local pressed = clicked or input.pressed("enter") or gamepad.pressed("a")
  if pressed or row.choices and step ~= 0 then
    if row.choices then
      local back = clicked and math.abs(self.x + self.width / 2 - BACK - input.mouse_x) < ROW
      row.at = (row.at - 1 + (back and -1 or pressed and 1 or step)) % #row.choices + 1
    end
    sound.play("click", { volume = 0.7, pitch = 0.7 })
    return row.label
  elseif self.selected ~= before then
    sound.play("click", { volume = 0.3 })
  end
  return nil
end

---A place in a menu's unit, in pixels, and the size of that unit.
---@param x number
---@param y number
---@return number x, number y, number unit
function menu.to_screen(x, y)
  local width, height = draw.size()
  return width / 2 + x * height / 2, height / 2 - y * height / 2, height / 2
end

function Menu:draw()
  local left, top, unit = menu.to_screen(self.x - self.width / 2, self.y)
  local width, height = self.width * unit, ROW * unit
  draw.screen()
  for i, row in ipairs(self.rows) do
    local y, lit = top + (i - 0.5) * height, i == self.selected
    local ink = lit and palette.night or palette.text
    local plate = lit and palette.yellow or palette.fade(palette.floor, 0.9)
    draw.rect(left, y - 0.44 * height, width, 0.88 * height, plate, 0.18 * height)
    local style = { size = 0.42 * height, color = ink, bold = true }
    draw.text(left + 0.4 * height, y, row.label, style)
    if row.choices then
      style.align, style.bold = "center", false
      local choice = tostring(row.choices[row.at]):gsub("^%l", string.upper)
      draw.text(left + width - (BACK + ONWARD) / 2 * unit, y, choice, style)
      for _, arrow in ipairs({ { BACK, -0.07 * height }, { ONWARD, 0.07 * height } }) do
        local x, half = left + width - arrow[1] * unit, arrow[2]
        draw.path({ x - half, y - 2 * half, x + half, y, x - half, y + 2 * half }, ink, 2)
      end
    end
  end
end

return menu
