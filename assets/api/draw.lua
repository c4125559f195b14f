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
---@param size number The longer side of the part that is drawn.
---@param angle? number
---@param options? SpriteOptions
function draw.sprite(name, x, y, size, angle, options) end

---Keeps what this hook goes on to draw inside a rectangle of pixels. With nothing, lifts that.
---@param x? number
---@param y? number
---@param width? number
---@param height? number
function draw.clip(x, y, width, height) end

---@param color Color
function draw.background(color) end

---Aims the camera. If no script does, it fits the walls.
---@param camera Camera
function draw.camera(camera) end

---Splits the screen. Cameras with no `viewport` share it equally.
---@param cameras Camera[]
function draw.cameras(cameras) end

---Whether bodies and walls cast shadows in this frame.
---@param shown boolean
function draw.shadows(shown) end

---Whether the mouse's cursor is shown in this frame.
---@param shown boolean
function draw.cursor(shown) end

---Whether the player can rewind, tune and choose scenes. In a packed game they start locked.
---@return boolean
function draw.has_tools() end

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

---@class SpriteOptions
---@field rect? integer[] A part of the picture, `{ x, y, width, height }` in its pixels.
---@field cell? integer[] Or the `{ width, height }` of the cells of a grid, with a `frame`.
---@field frame? integer From 1, row by row.
---@field flip_x? boolean
---@field flip_y? boolean
---@field color? Color Multiplies each pixel, opacity too.
---@field smooth? boolean With `false` it takes the nearest pixel.

---A PNG in a `sprites` folder, without the extension; or a table of options with that first.
---@alias Sprite string|{ [1]: string, [string]: any }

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
---@field viewport? number[] Its part of the window, `{ x, y, width, height }` in shares of it.
---@field locked? boolean The player cannot pan or zoom it.
