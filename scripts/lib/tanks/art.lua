-- What is where on `sprites/tanks.png`.

local animation = require("lib/animation")

local SHEET, CELL = "tanks", { 16, 16 }
-- The letters are cells of 8 by 8, from the space to the underscore.
local LETTER, FRAME_OF_SPACE = { 8, 8 }, 14 * 32 + 1

---A tank's treads have two frames. It fills all but the rim of its cell.
---@param place integer Among the tanks on the sheet, from 0.
local function treads(place)
  local x = 32 * place + 1
  return animation.new({ frames = { { x, 81, 14, 14 }, { x + 16, 81, 14, 14 } }, fps = 7 })
end

local art = {
  SHEET = SHEET,
  -- In metres, so that its pixels are as large as the map's.
  TANK_RADIUS = 7 / 16,
  TANKS = { yellow = treads(0), blue = treads(1), scout = treads(2), heavy = treads(3) },
  SHELL = { SHEET, rect = { 133, 85, 6, 6 }, smooth = false },
  HEART = { cell = CELL, frame = 90, smooth = false },
  ARRIVAL = animation.new({ cell = CELL, frames = { 91, 92, 93, 92 }, fps = 14 }),
  BLAST = animation.new({
    cell = CELL,
    frames = { 97, 98, 99, 100, 101, 102 },
    fps = 14,
    loop = false,
  }),
  CRISP = { smooth = false },
  INK = "#20242e",
  WHITE = "#f4f1e8",
  DIM = "#93a1b5",
  GOLD = "#ffd45e",
  PLAYERS = { "#ffd45e", "#7fd8f0" },
}

---How many pixels of the window make one of the sheet's.
---@return integer
function art.zoom()
  local width, height = draw.size()
  return math.max(1, math.floor(math.min(height / 220, width / 300)))
end

---Writes on the screen in the sheet's capitals. Any other letter comes from the usual font.
---@param x number
---@param y number The top of the line.
---@param text string|number
---@param zoom integer
---@param color Color
---@param anchor? number The share of the line that lies left of `x`.
function art.write(x, y, text, zoom, color, anchor)
  text = tostring(text):upper()
  local side, options = 8 * zoom, { cell = LETTER, color = color, smooth = false }
  x, y = math.round(x - (anchor or 0) * side * utf8.len(text)) + side / 2, math.round(y) + side / 2
  for _, code in utf8.codes(text) do
    local letter = utf8.char(code)
    if letter:find("^[%w !'+,%-./:>?_]$") then
      options.frame = FRAME_OF_SPACE + code - 32
      draw.sprite(SHEET, x, y, side, 0, options)
    else
      draw.text(
        x - zoom,
        y,
        letter,
        { size = 1.15 * side, color = color, align = "center", bold = true }
      )
    end
    x = x + side
  end
end

return art
