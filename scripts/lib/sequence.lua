-- Steps that follow each other over time. It does what a coroutine would, and can be rewound and saved.
--
--   self.blink = sequence.new()                          -- in init
--     :run(function() self.lit = true end):wait(0.2)
--     :run(function() self.lit = false end):wait_until(function() return self.armed end)
--     :loop()
--   self.blink:update(dt)                                -- in tick, or a controller's update

-- Sums of ticks fall short of a round number of seconds by up to this.
local ROUNDING = 1e-9

---A step is given the seconds since it began. Once it is over, it says how many of those it took.
---@alias SequenceStep fun(seconds: number): number?

---@class Sequence
---@field steps SequenceStep[]
---@field place integer The step that is under way.
---@field seconds number Since that step began.
---@field rounds number How many more times it starts again.
---@field round_seconds number What the steps of this round have taken so far.
local Sequence = {}
Sequence.__index = Sequence

local sequence = {}

---@param value any
---@param kind string
---@param step string
local function expect(value, kind, step)
  if type(value) ~= kind or value ~= value or (kind == "number" and value < 0) then
    local wanted = kind == "number" and "a number from 0 up" or "a " .. kind
    error(string.format("%s needs %s, not %s", step, wanted, tostring(value)), 3)
  end
end

---A sequence with no steps yet.
---@return Sequence
function sequence.new()
  local empty = { steps = {}, place = 1, seconds = 0, rounds = 0, round_seconds = 0 }
  return setmetatable(empty, Sequence)
end

---@param step SequenceStep
---@return Sequence
function Sequence:add(step)
  table.insert(self.steps, step)
  return self
end

---Adds a step that calls `action` once, and takes no time.
---@param action function
---@return Sequence
function Sequence:run(action)
  expect(action, "function", "run")
  return self:add(function()
    action()
    return 0
  end)
end

---@param seconds number
---@return Sequence
function Sequence:wait(seconds)
  expect(seconds, "number", "wait")
  return self:add(function(gone)
    return gone >= seconds - ROUNDING and seconds or nil
  end)
end

---Adds a step that lasts until `condition` returns true. It is asked at every update.
---@param condition fun(): any
---@return Sequence
function Sequence:wait_until(condition)
  expect(condition, "function", "wait_until")
  return self:add(function(gone)
    return condition() and gone or nil
  end)
end

---Adds a step that calls `action` at every update, with the share of `seconds` that has gone. The
---last call has 1.
---@param seconds number
---@param action fun(share: number)
---@return Sequence
function Sequence:over(seconds, action)
  expect(seconds, "number", "over")
  expect(action, "function", "over")
  return self:add(function(gone)
    local is_over = gone >= seconds - ROUNDING
    action(is_over and 1 or math.max(gone, 0) / seconds)
    return is_over and seconds or nil
  end)
end

---Has all the steps played `times` times in all, or for ever.
---@param times? integer
---@return Sequence
function Sequence:loop(times)
  expect(times or 0, "number", "loop")
  self.rounds = (times or math.huge) - 1
  return self
end

---@return boolean
function Sequence:done()
  return self.place > #self.steps and self.rounds < 1
end

---Ends it where it is. A step may call this.
function Sequence:stop()
  self.steps, self.place, self.rounds = {}, 1, 0
end

---Plays `dt` seconds more. What a step leaves over goes to the next, so that nothing drifts.
---@param dt number
function Sequence:update(dt)
  expect(dt, "number", "update")
  self.seconds = self.seconds + dt
  while not self:done() do
    local steps = self.steps
    if self.place > #steps then
      local was_instant = self.round_seconds == 0
      self.place, self.rounds, self.round_seconds = 1, self.rounds - 1, 0
      -- Rounds that take no time come one to an update, or they might never end.
      if was_instant then
        break
      end
    end
    local taken = steps[self.place](self.seconds)
    if not taken or steps ~= self.steps then
      return
    end
    self.place = self.place + 1
    self.seconds = self.seconds - taken
    self.round_seconds = self.round_seconds + taken
  end
  self.seconds = 0
end

return sequence
