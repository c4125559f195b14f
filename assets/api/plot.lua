---@meta

---Notes this tick's value of a signal, for the chart, `--trace`, `--telemetry` and `--plot`. Any
---hook but `draw` may call it, and it never affects the game.
---@param name string
---@param value number|boolean|nil Nil leaves a gap.
function plot(name, value) end
