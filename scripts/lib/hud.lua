-- Pieces of a heads-up display, for `draw` hooks. Each one switches to screen pixels.

local palette = require("lib/palette")

local hud = { MARGIN = 16 }

---A dark plate to write on.
---@param x number
---@param y number
---@param width number
---@param height number
function hud.panel(x, y, width, height)
  draw.screen()
  draw.rect(x, y, width, height, palette.panel, 8)
end

---A small caption over a large value, 44 pixels tall in all.
---@param x number
---@param y number
---@param caption string
---@param value string|number
---@param color? Color
function hud.stat(x, y, caption, value, color)
  draw.screen()
  draw.text(x, y + 7, caption:upper(), { size = 11, color = palette.dim, bold = true })
  draw.text(x, y + 30, tostring(value), { size = 24, color = color or palette.text, bold = true })
end

---A gauge, 6 pixels tall.
---@param x number
---@param y number
---@param width number
---@param share number From 0 to 1.
---@param color Color
function hud.bar(x, y, width, share, color)
  draw.screen()
  draw.rect(x, y, width, 6, palette.fade(palette.text, 0.15), 3)
  if share > 0 then
    draw.rect(x, y, width * math.min(share, 1), 6, color, 3)
  end
end

---A line of help at the foot of the window.
---@param text string
function hud.hint(text)
  local width, height = draw.size()
  local plate = 7 * #text + 16
  hud.panel((width - plate) / 2, height - 52, plate, 28)
  draw.text(width / 2, height - 38, text, { size = 14, color = palette.text, align = "center" })
end

---An announcement across the window.
---@param title string
---@param detail? string
function hud.banner(title, detail)
  local width, height = draw.size()
  local x, y = width / 2, height * 0.3
  draw.screen()
  draw.rect(0, y - 44, width, detail and 112 or 88, palette.panel)
  draw.text(x, y, title, { size = 44, color = palette.text, align = "center", bold = true })
  if detail then
    draw.text(x, y + 44, detail, { size = 16, color = palette.dim, align = "center" })
  end
end

---Announces why the game has finished, once it has.
function hud.ending()
  if world.finished then
    local keys = draw.has_tools() and "F8 starts again, Backspace rewinds" or "F8 starts again"
    hud.banner((world.finished:gsub("^%l", string.upper)), keys)
  end
end

return hud
