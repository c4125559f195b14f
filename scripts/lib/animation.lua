-- Frames of a sprite sheet over time. An animation holds no clock, so one serves any number of
-- things, can be read in `draw`, and plays backward on a rewind.
--
--   local walk = animation.new({ cell = { 16, 16 }, frames = { 1, 2, 3, 2 }, fps = 8 })
--   local jump = animation.from_aseprite(require("data/hero.json"), "jump")
--   walk:draw("hero", x, y, 1, 0, world.time)               -- in draw
--   body:set({ sprite = walk:sprite("hero", world.time) })  -- in tick

---@class AnimationSpec
---@field frames (integer|integer[])[] Each is a frame of `cell`, or a rectangle `{ x, y, w, h }`.
---@field cell? integer[] `{ width, height }`, in pixels.
---@field fps? number Frames a second. The default is 10.
---@field seconds? number[] In place of `fps`: how long each frame lasts.
---@field loop? boolean With `false` it stops on its last frame.

---@class AnimationFrame
---@field part SpriteOptions
---@field ends number In seconds from the start.
---@field trim? { scale: number, x: number, y: number } In lengths of the untrimmed frame.

local KEYS = { "frames", "cell", "fps", "seconds", "loop" }
-- Sums of ticks are not exact, so a frame starts this many seconds early.
local SLACK = 1e-9

local animation = {}

---@class Animation
---@field frames AnimationFrame[]
---@field length number In seconds.
---@field loop boolean
local Animation = {}
Animation.__index = Animation

---@param spec AnimationSpec
---@return Animation
function animation.new(spec)
  for key in pairs(spec) do
    if not table.find(KEYS, key) then
      error(("an animation has no key '%s'; it has %s"):format(key, table.concat(KEYS, ", ")), 2)
    end
  end
  local frames, length = {}, 0
  for i, frame in ipairs(spec.frames or {}) do
    length = length + (spec.seconds and spec.seconds[i] or 1 / (spec.fps or 10))
    local part = type(frame) == "table" and { rect = frame } or { cell = spec.cell, frame = frame }
    frames[i] = { part = part, ends = length }
  end
  if not (length > 0 and length < math.huge) then
    error("an animation needs frames, and they must take some time", 2)
  end
  return setmetatable({ frames = frames, length = length, loop = spec.loop ~= false }, Animation)
end

---Aseprite's frames in order. As a hash they have only their names to go by, which end in numbers.
---@param frames table
---@return table[]
local function in_order(frames)
  if frames[1] then
    return frames
  end
  local list, numbered, stems = {}, true, nil
  for name, frame in pairs(frames) do
    local stem, number = name:match("^(.-)(%d+)%D*$")
    stems = stems or stem
    numbered = numbered and number ~= nil and stem == stems
    table.insert(list, { frame = frame, number = tonumber(number) })
  end
  table.sort(list, function(a, b)
    if numbered then
      return a.number < b.number
    end
    local first, second = a.frame.frame, b.frame.frame
    return first.y < second.y or first.y == second.y and first.x < second.x
  end)
  for i, entry in ipairs(list) do
    list[i] = entry.frame
  end
  return list
end

---The places of a tag's frames, in the order that it plays them.
---@param tag table
---@return integer[]
local function order_of(tag)
  local direction, places = tag.direction or "forward", {}
  local from, to = tag.from + 1, tag.to + 1
  if direction:find("reverse") then
    from, to = to, from
  end
  local swings, passes = direction:find("pingpong") and from ~= to, tonumber(tag["repeat"])
  for pass = 1, passes or (swings and 2 or 1) do
    local step = from <= to and 1 or -1
    -- A swing does not show the frame at its turn twice.
    local first = swings and pass > 1 and from + step or from
    local last = swings and pass > 1 and not passes and to - step or to
    for place = first, last, step do
      table.insert(places, place)
    end
    if swings then
      from, to = to, from
    end
  end
  return places
end

---From the JSON that Aseprite exports beside a sheet, as a hash or as an array.
---@param sheet table
---@param name? string One of its tags. With none, all its frames.
---@return Animation
function animation.from_aseprite(sheet, name)
  local all, names = in_order(sheet.frames), {}
  local tag = not name and { from = 0, to = #all - 1 } or nil
  for i, other in ipairs(sheet.meta and sheet.meta.frameTags or {}) do
    names[i], tag = other.name, tag or other.name == name and other or nil
  end
  if not tag then
    error(("the sheet has no tag '%s'; it has %s"):format(name, table.concat(names, ", ")), 2)
  end
  local places, rects, seconds = order_of(tag), {}, {}
  for i, place in ipairs(places) do
    local rect = all[place].frame
    rects[i], seconds[i] = { rect.x, rect.y, rect.w, rect.h }, all[place].duration / 1000
  end
  local made = animation.new({ frames = rects, seconds = seconds, loop = not tag["repeat"] })
  for i, place in ipairs(places) do
    local kept, whole = all[place].spriteSourceSize, all[place].sourceSize
    if all[place].trimmed then
      local side = math.max(whole.w, whole.h)
      local x, y = kept.x + (kept.w - whole.w) / 2, kept.y + (kept.h - whole.h) / 2
      made.frames[i].trim = { scale = math.max(kept.w, kept.h) / side, x = x / side, y = y / side }
    end
  end
  return made
end

---Which of its frames shows this many seconds after its start, from 1.
---@param time number
---@return integer
function Animation:index(time)
  time = self.loop and (time + SLACK) % self.length or time + SLACK
  for i, frame in ipairs(self.frames) do
    if time < frame.ends then
      return i
    end
  end
  return #self.frames
end

---Whether it has stopped by then.
---@param time number
---@return boolean
function Animation:done(time)
  return not self.loop and time + SLACK >= self.length
end

---The options of `draw.sprite` at that time, added to a copy of any others.
---@param time number
---@param options? SpriteOptions
---@return SpriteOptions
function Animation:at(time, options)
  local part, all = self.frames[self:index(time)].part, table.clone(options or {})
  all.rect, all.cell, all.frame = part.rect, part.cell, part.frame
  return all
end

---The same with the picture's name, as the `sprite` of a body or a pad.
---@param name string
---@param time number
---@param options? SpriteOptions
---@return Sprite
function Animation:sprite(name, time, options)
  local sprite = self:at(time, options) --[[@as table]]
  sprite[1] = name
  return sprite
end

---As `draw.sprite`, in metres. A frame that Aseprite has trimmed keeps its size and its place.
---@param name string
---@param x number
---@param y number
---@param size number
---@param angle number
---@param time number
---@param options? SpriteOptions
function Animation:draw(name, x, y, size, angle, time, options)
  local trim, all = self.frames[self:index(time)].trim, self:at(time, options)
  if trim then
    local right = (all.flip_x and -size or size) * trim.x
    local up = (all.flip_y and size or -size) * trim.y
    local cos, sin = math.cos(angle), math.sin(angle)
    x, y, size = x + right * cos - up * sin, y + right * sin + up * cos, size * trim.scale
  end
  draw.sprite(name, x, y, size, angle, all)
end

return animation
