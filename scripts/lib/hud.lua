-- Pieces of a heads-up display, for `draw` hooks. Each one switches to screen pixels.

local palette = require("lib/palette")

-- About the width of a letter of a hint, in pixels.
local LETTER = 7
-- The corner at the bottom left, where the window names its own keys.
local TOOLS_WIDTH, TOOLS_HEIGHT = 330, 34

local hud = { MARGIN = 16 }

---A dark panel to write on.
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

---Help at the foot of the window, on as many lines as it takes.
---@param text string
---@param bottom? number The bottom edge of its panel, in pixels from the top.
function hud.hint(text, bottom)
  local width, height = draw.size()
  local lines, longest = { "" }, 0
  for word in text:gmatch("%S+%s*") do
    if lines[#lines] ~= "" and LETTER * (#lines[#lines] + #word) > width - 2 * hud.MARGIN then
      table.insert(lines, "")
    end
    lines[#lines] = lines[#lines] .. word
    longest = math.max(longest, #lines[#lines])
  end
  local plate = LETTER * longest + 16
  local is_in_the_way = draw.has_tools() and (width - plate) / 2 < TOOLS_WIDTH
  bottom = bottom or height - math.max(height / 30, is_in_the_way and TOOLS_HEIGHT or 0)
  local top = bottom - 18 * #lines - 10
  hud.panel((width - plate) / 2, top, plate, 18 * #lines + 10)
  for i, line in ipairs(lines) do
    draw.text(
      width / 2,
      top + 18 * i - 4,
      line,
      { size = 14, color = palette.text, align = "center" }
    )
  end
end

---Words on the floor. They shrink when the view does, so that they stay apart.
---@param captions table[] Each is `{ x, y, text }`.
---@param size number In metres.
function hud.captions(captions, size)
  local left, _, right = draw.view()
  local pixels = math.clamp(size * draw.size() / (right - left), 6, 13)
  local style = { size = pixels, color = palette.dim, align = "center" }
  for _, caption in ipairs(captions) do
    draw.text(caption[1], caption[2], caption[3], style)
  end
end

---An announcement across the window.
---@param title string
---@param detail? string
function hud.banner(title, detail)
  local width, height = draw.size()
  local x, y = width / 2, height * 0.3
  draw.screen()
  draw.rect(0, y - 44, width, detail and 112 or 88, palette.panel)
  local size = math.min(44, 1.6 * width / math.max(#title, 1))
  draw.text(x, y, title, { size = size, color = palette.text, align = "center", bold = true })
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
