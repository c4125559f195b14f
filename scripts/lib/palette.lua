-- The colours that the shipped scripts share.

local palette = {
  night = "#11151c",
  floor = "#252e3d",
  panel = "#0d1117d0",
  text = "#eef2f7",
  dim = "#93a1b5",
  red = "#f2555a",
  orange = "#ff9440",
  yellow = "#ffd45e",
  green = "#5fd38d",
  cyan = "#4fd1e0",
  blue = "#5b9dff",
  violet = "#b18cff",
  pink = "#ff8ac2",
}

---The same colour, from invisible (0) to solid (1).
---@param color string "#rrggbb"
---@param opacity number
---@return string
function palette.fade(color, opacity)
  return string.format("%s%02x", color:sub(1, 7), math.round(255 * math.clamp(opacity, 0, 1)))
end

---Green when full, red when nearly gone.
---@param share number From 0 to 1.
---@return string
function palette.health(share)
  return share > 0.6 and palette.green or share > 0.3 and palette.yellow or palette.red
end

return palette
