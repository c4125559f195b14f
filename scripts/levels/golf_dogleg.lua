-- A bank shot round a corner, past a bunker.

-- stylua: ignore
---@type Level
local level = {
  version = 1,
  scene = "golf",
  walls = {
    { name = "edge", closed = true, color = "#f0e2c0", group = "fence", points = { -11, -5.5, 6, -5.5, 10, -1.5, 10, 3.5, 9.9, 4.28, 9.6, 5, 9.12, 5.62, 8.5, 6.1, 7.78, 6.4, 7, 6.5, 6.22, 6.4, 5.5, 6.1, 4.88, 5.62, 4.4, 5, 4.1, 4.28, 4, 3.5, 4, -0.5, 3, -1.5, -11, -1.5 } },
  },
  pads = {
    { name = "sand", script = "sand", x = 5.6, y = 1, color = "#e6cf94", look = "plain", points = { 1.29, 0, 1.17, 0.62, 0.87, 1.06, 0.52, 1.31, 0.17, 1.44, -0.18, 1.47, -0.52, 1.31, -0.81, 0.98, -1.01, 0.54, -1.15, 0, -1.16, -0.61, -0.97, -1.18, -0.59, -1.48, -0.18, -1.46, 0.16, -1.29, 0.45, -1.14, 0.79, -0.97, 1.13, -0.6 } },
    { name = "cup", script = "cup", x = 7.8, y = 4, radius = 0.38, color = "#07090c", look = "plain" },
  },
  bodies = {
    { name = "ball", x = -9, y = -3.5, radius = 0.22, mass = 0.05, color = "#ffffff", ground_friction = 0.2, responses = { { "bounce", restitution = 0.75 } } },
  },
  fields = {
    "gravity",
  },
}

return level
