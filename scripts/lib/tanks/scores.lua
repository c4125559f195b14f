-- The high scores, which are kept in `storage`, and the name that goes with a new one.

local KEPT = 5
-- What a gamepad can spell with.
local LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 "

local scores = { LONGEST_NAME = 10 }

---@return { name: string, score: integer }[]
function scores.list()
  return storage.tanks_scores or {}
end

---The place that a score would take, if it is good enough for one.
---@param score integer
---@return integer?
function scores.place_of(score)
  local list, place = scores.list(), 1
  while list[place] and list[place].score >= score do
    place = place + 1
  end
  return score > 0 and place <= KEPT and place or nil
end

---@param name string
---@param score integer
function scores.add(name, score)
  local list = scores.list()
  local entry = { name = name:match("^%s*(%S.-)%s*$") or "Nobody", score = score }
  table.insert(list, scores.place_of(score) or #list + 1, entry)
  list[KEPT + 1] = nil
  storage.tanks_scores = list
end

---@param name string
---@param typed string
---@return string
function scores.typed(name, typed)
  name = name .. typed
  return name:sub(1, (utf8.offset(name, scores.LONGEST_NAME + 1) or #name + 1) - 1)
end

---@param name string
---@return string
function scores.rubbed_out(name)
  return name:sub(1, (utf8.offset(name, -1) or 1) - 1)
end

---A gamepad adds a letter or takes one off with right and left, and changes it with up and down.
---@param name string
---@param across number
---@param up number
---@return string
function scores.spelt(name, across, up)
  if across > 0 or up ~= 0 and name == "" then
    return scores.typed(name, "A")
  elseif across < 0 then
    return scores.rubbed_out(name)
  elseif up ~= 0 then
    local place = ((LETTERS:find(name:sub(-1):upper(), 1, true) or 1) - 1 - up) % #LETTERS + 1
    return scores.rubbed_out(name) .. LETTERS:sub(place, place)
  end
  return name
end

return scores
