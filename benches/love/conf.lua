-- With only its physics and its timer on, LÖVE needs no display.

local love = require("love")

---@param config table
function love.conf(config)
  for name in pairs(config.modules) do
    config.modules[name] = name == "physics" or name == "timer" or name == "data"
  end
end
