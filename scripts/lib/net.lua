-- Runs a small trained network, as `carom.export_policy` writes it.
--
--   local policy = require("data/policy.json")
--   local action = net.run(policy, observation)

---@class NetLayer
---@field weights number[][] A row for each output.
---@field biases number[]
---@field activation? "tanh"|"relu"

---@class Net
---@field version integer
---@field layers NetLayer[]
---@field choose? boolean Whether the action is the number, from 0, of the greatest output.

local VERSION = 1

---@type table<string, fun(x: number): number>
local ACTIVATIONS = {
  tanh = math.tanh,
  relu = function(x)
    return math.max(x, 0)
  end,
}

local net = {}

---@param layer NetLayer
---@param inputs number[]
local function pass(layer, inputs)
  local outputs, activate = {}, ACTIVATIONS[layer.activation]
  for i, row in ipairs(layer.weights) do
    local sum = layer.biases[i]
    for j = 1, #row do
      sum = sum + row[j] * inputs[j]
    end
    outputs[i] = activate and activate(sum) or sum
  end
  return outputs
end

---@param policy Net
---@param observation number[]
---@return any action A list of numbers, or a choice.
function net.run(policy, observation)
  if policy.version ~= VERSION then
    error("this is no network of version " .. VERSION, 2)
  elseif #observation ~= #policy.layers[1].weights[1] then
    local wanted = #policy.layers[1].weights[1]
    error(string.format("the network takes %d numbers, not %d", wanted, #observation), 2)
  end
  local values = observation
  for _, layer in ipairs(policy.layers) do
    values = pass(layer, values)
  end
  return policy.choose and table.find(values, math.max(table.unpack(values))) - 1 or values
end

return net
