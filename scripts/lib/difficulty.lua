-- How good the opponents are, at each level that the start screen offers.

---@class Difficulty
---@field skill number That of the fastest opponent.
---@field spread number How much less the slowest has.
---@field grip number Their grip, over the usual. The player's is `race.advantage`.

local difficulty = {
  NAMES = { "easy", "normal", "hard" },
  ---@type table<string, Difficulty>
  LEVELS = {
    easy = { skill = 0.8, spread = 0.3, grip = 1 },
    normal = { skill = 0.95, spread = 0.2, grip = 1.35 },
    hard = { skill = 1, spread = 0.06, grip = 1.55 },
  },
}

return difficulty
