-- The only way is between the sails.

-- stylua: ignore
---@type Level
local level = {
  version = 1,
  scene = "golf",
  walls = {
    { name = "edge", closed = true, color = "#f0e2c0", group = "fence", points = { -12, -3, -10, -5, -5.5, -5, -2, -2.9, 2, -2.9, 5.5, -5, 10, -5, 12, -3, 12, 3, 10, 5, 5.5, 5, 2, 2.9, -2, 2.9, -5.5, 5, -10, 5, -12, 3 } },
  },
  pads = {
    { name = "sand", script = "sand", x = 7, y = 2.4, color = "#e6cf94", look = "plain", points = { 2.05, 0, 2.11, 0.52, 1.69, 0.97, 1, 1.18, 0.31, 1.2, -0.29, 1.14, -0.87, 1.03, -1.39, 0.8, -1.75, 0.44, -1.9, 0, -1.86, -0.46, -1.6, -0.92, -1.07, -1.27, -0.36, -1.38, 0.31, -1.22, 0.79, -0.94, 1.19, -0.68, 1.64, -0.41 } },
    { name = "cup", script = "cup", x = 9, y = -1.5, radius = 0.38, color = "#07090c", look = "plain" },
  },
  bodies = {
    { name = "ball", x = -9.5, y = -1.5, radius = 0.22, mass = 0.05, color = "#ffffff", ground_friction = 0.2, responses = { { "bounce", restitution = 0.75 } } },
    { name = "sail", angle = 0, length = 4.6, width = 0.36, mass = 5, color = "#f2555a", look = "plain", responses = { { "bounce", restitution = 0.3 } } },
    { name = "cross sail", angle = 1.5708, length = 4.6, width = 0.36, mass = 5, color = "#f2555a", look = "plain", responses = { { "bounce", restitution = 0.3 } } },
  },
  joints = {
    { name = "hub", kind = "hinge", a = "sail", x = 0, y = 0, speed = 1, torque = 500 },
    { kind = "weld", a = "cross sail", b = "sail" },
  },
  fields = {
    "gravity",
  },
}

return level
