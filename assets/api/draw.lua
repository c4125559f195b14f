---@meta
-- Only inside a `draw` hook. Stroke widths and text sizes are always in pixels.

---@class Draw
draw = {}

---Draws in metres, above the bodies. Every hook starts this way.
function draw.world() end

---Draws in metres, on the floor: beneath the bodies, and beneath pads unless a pad is drawing.
function draw.ground() end

---Draws in pixels from the window's top left, above everything.
function draw.screen() end

---@param x number
---@param y number
---@param radius number
---@param color? Color
function draw.circle(x, y, radius, color) end

---@param x number
---@param y number
---@param radius number
---@param color? Color
---@param width? number
function draw.ring(x, y, radius, color, width) end

---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param color? Color
---@param width? number
function draw.line(x1, y1, x2, y2, color, width) end

---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param color? Color
---@param width? number
function draw.arrow(x1, y1, x2, y2, color, width) end

---An open line through points.
---@param points number[] `{ x1, y1, x2, y2, ... }`
---@param color? Color
---@param width? number
function draw.path(points, color, width) end

---A filled shape.
---@param points number[] `{ x1, y1, x2, y2, ... }`
---@param color? Color
function draw.polygon(points, color) end

---A filled rectangle, from its corner of least x and y.
---@param x number
---@param y number
---@param width number
---@param height number
---@param color? Color
---@param corner? number The radius of its corners.
function draw.rect(x, y, width, height, color, corner) end

---@param x number
---@param y number The middle of the line.
---@param text string|number
---@param style? TextStyle
function draw.text(x, y, text, style) end

---@param name string A PNG in a `sprites` folder, without the extension.
---@param x number
---@param y number
---@param size number
---@param angle? number
function draw.sprite(name, x, y, size, angle) end

---@param color Color
function draw.background(color) end

---Aims the camera. If no script does, it fits the walls.
---@param camera Camera
function draw.camera(camera) end

---Whether to show the minimap while some walls are out of view. It is shown unless a script says.
---@param shown boolean
function draw.minimap(shown) end

---The window's size in pixels.
---@return number width
---@return number height
function draw.size() end

---The rectangle that holds the part of the world in view.
---@return number x1
---@return number y1
---@return number x2
---@return number y2
function draw.view() end

---Where a body is in this frame, which falls between two ticks.
---@param body Body
---@return number x
---@return number y
---@return number z
---@return number angle
function draw.pose(body) end

---@class TextStyle
---@field size? number
---@field color? Color
---@field align? "left"|"center"|"right"
---@field bold? boolean
---@field mono? boolean

---Give `follow` or `x, y`, with a `span`; or the rectangle `x1, y1, x2, y2` to fit.
---@class Camera
---@field follow? Body
---@field x? number
---@field y? number
---@field span? number Metres from the bottom of the window to the top.
---@field x1? number
---@field y1? number
---@field x2? number
---@field y2? number
---@field angle? number The direction of the world that points to the right of the window.
