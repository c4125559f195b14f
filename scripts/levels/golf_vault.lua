-- The cup is behind a door, which the yellow button opens.

-- stylua: ignore
---@type Level
local level = {
  version = 1,
  scene = "golf",
  walls = {
    { name = "edge", closed = true, color = "#f0e2c0", group = "fence", points = { -11, -4, -9.5, -5.5, 9.5, -5.5, 11, -4, 11, 4, 9.5, 5.5, -9.5, 5.5, -11, 4 } },
    { x1 = 3, y1 = -1.4, x2 = 3, y2 = -5.5, color = "#f0e2c0", group = "fence" },
    { x1 = 3, y1 = 1.4, x2 = 3, y2 = 5.5, color = "#f0e2c0", group = "fence" },
  },
  pads = {
    { name = "sand", script = "sand", x = -0.5, y = 3.2, color = "#e6cf94", look = "plain", points = { 1.51, 0, 1.45, 0.35, 1.36, 0.76, 1.02, 1.18, 0.37, 1.42, -0.36, 1.34, -0.89, 1.03, -1.2, 0.67, -1.44, 0.35, -1.64, 0, -1.69, -0.41, -1.44, -0.81, -0.95, -1.1, -0.33, -1.25, 0.34, -1.27, 0.96, -1.11, 1.4, -0.78, 1.54, -0.37 } },
    { name = "sand", script = "sand", x = 7, y = -3.5, color = "#e6cf94", look = "plain", points = { 2.02, 0, 1.83, 0.33, 1.47, 0.62, 0.94, 0.81, 0.32, 0.89, -0.32, 0.9, -0.98, 0.85, -1.68, 0.71, -2.21, 0.4, -2.29, 0, -1.9, -0.35, -1.32, -0.55, -0.8, -0.7, -0.3, -0.86, 0.35, -1, 1.12, -0.97, 1.74, -0.73, 2.02, -0.37 } },
    { name = "button", script = { "trigger", by = "ball", event = "button" }, x = -3, y = -1.5, radius = 0.7, color = "#ffd45e", look = "plain" },
    { name = "cup", script = "cup", x = 8, y = 0, radius = 0.38, color = "#07090c", look = "plain" },
  },
  bodies = {
    { name = "ball", x = -8.5, y = 3, radius = 0.22, mass = 0.05, color = "#ffffff", ground_friction = 0.2, responses = { { "bounce", restitution = 0.75 } } },
    { name = "door", x = 3, y = 0, length = 0.4, width = 2.8, mass = 20, color = "#ffd45e", ignores = { "fence" }, look = "plain" },
  },
  joints = {
    { name = "door", kind = "slider", a = "door", angle = 1.5708, min = 0, max = 2.8, speed = 0, force = 400 },
  },
  fields = {
    "gravity",
  },
}

return level
