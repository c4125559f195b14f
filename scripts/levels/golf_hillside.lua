-- The green leans toward a pond, so aim uphill.

-- stylua: ignore
---@type Level
local level = {
  version = 1,
  scene = "golf",
  walls = {
    { name = "edge", closed = true, color = "#f0e2c0", group = "fence", points = { 8, -5, 9.11, -4.87, 10.17, -4.5, 11.12, -3.91, 11.91, -3.12, 12.5, -2.17, 12.87, -1.11, 13, 0, 12.87, 1.11, 12.5, 2.17, 11.91, 3.12, 11.12, 3.91, 10.17, 4.5, 9.11, 4.87, 8, 5, -8, 5, -9.11, 4.87, -10.17, 4.5, -11.12, 3.91, -11.91, 3.12, -12.5, 2.17, -12.87, 1.11, -13, 0, -12.87, -1.11, -12.5, -2.17, -11.91, -3.12, -11.12, -3.91, -10.17, -4.5, -9.11, -4.87, -8, -5 } },
  },
  pads = {
    { name = "slope", script = { "slope", angle = -1.5708, acceleration = 3.4 }, x = -0.5, y = 1.1, color = "#2f8a4c", look = "plain", points = { -4.5, -3.9, 4.5, -3.9, 4.5, 3.9, -4.5, 3.9 } },
    { name = "water", script = { "trigger", by = "ball", event = "water" }, x = -0.5, y = -3.9, color = "#3d8fd6", look = "plain", points = { -6, -1.1, 6.5, -1.1, 6.2, 0, 5.5, 0.8, 4.5, 1.1, -4.5, 1.1, -5.3, 0.8, -5.8, 0 } },
    { name = "sand", script = "sand", x = 7.4, y = -2.4, color = "#e6cf94", look = "plain", points = { 1.6, 0, 1.39, 0.37, 1.1, 0.67, 0.71, 0.9, 0.24, 1.01, -0.24, 1, -0.7, 0.89, -1.16, 0.71, -1.57, 0.42, -1.76, 0, -1.58, -0.42, -1.13, -0.69, -0.63, -0.8, -0.21, -0.87, 0.23, -0.97, 0.78, -0.99, 1.31, -0.81, 1.6, -0.43 } },
    { name = "sand", script = "sand", x = 9, y = 3.2, color = "#e6cf94", look = "plain", points = { 1.36, 0, 1.18, 0.25, 0.92, 0.44, 0.63, 0.63, 0.25, 0.82, -0.28, 0.92, -0.83, 0.83, -1.17, 0.56, -1.23, 0.26, -1.17, 0, -1.11, -0.23, -1.01, -0.48, -0.73, -0.72, -0.26, -0.86, 0.26, -0.85, 0.74, -0.73, 1.12, -0.54, 1.35, -0.28 } },
    { name = "cup", script = "cup", x = 10, y = 0.5, radius = 0.38, color = "#07090c", look = "plain" },
  },
  bodies = {
    { name = "ball", x = -10.5, y = 0, radius = 0.22, mass = 0.05, color = "#ffffff", ground_friction = 0.2, responses = { { "bounce", restitution = 0.75 } } },
  },
  fields = {
    "gravity",
  },
}

return level
