local animation = require("lib/animation")

local tests = {}

local function shown(clip, step, count)
  local columns = {}
  for i = 1, count do
    columns[i] = clip:at((i - 1) * step).rect[1] / 8
  end
  return columns
end

-- Twelve frames of a tenth of a second, as Aseprite's hash or as its array.
local function sheet(as_hash, tag)
  local frames = {}
  for i = 0, 11 do
    local frame = { frame = { x = 8 * i, y = 0, w = 8, h = 8 }, duration = 100 }
    frames[as_hash and ("hero %d.aseprite"):format(i) or i + 1] = frame
  end
  tag.name = "walk"
  return { frames = frames, meta = { frameTags = { tag } } }
end

function tests.frames_follow_at_their_rate_and_loop_or_stop()
  local spec = { cell = { 4, 4 }, frames = { 5, 6, 7 }, fps = 10 }
  test.equal(
    animation.new(spec):at(0.4, { flip_x = true }),
    { cell = { 4, 4 }, frame = 6, flip_x = true }
  )
  spec.loop = false
  local once = animation.new(spec)
  test.equal({ once:at(9).frame, once:done(0.29), once:done(0.3) }, { 7, false, true })
end

function tests.an_aseprite_tag_plays_in_its_direction()
  for direction, want in pairs({
    forward = { 9, 10, 11, 9, 10, 11 },
    reverse = { 11, 10, 9, 11, 10, 9 },
    pingpong = { 9, 10, 11, 10, 9, 10 },
    pingpong_reverse = { 11, 10, 9, 10, 11, 10 },
  }) do
    for _, as_hash in ipairs({ true, false }) do
      local json = sheet(as_hash, { from = 9, to = 11, direction = direction })
      test.equal(shown(animation.from_aseprite(json, "walk"), 0.1, 6), want)
    end
  end
  local twice = sheet(true, { from = 0, to = 1, direction = "forward", ["repeat"] = "2" })
  test.equal(shown(animation.from_aseprite(twice, "walk"), 0.1, 6), { 0, 1, 0, 1, 1, 1 })
end

return tests
