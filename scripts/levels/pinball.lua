-- The pinball table. Its rules are in scenes/pinball.

-- stylua: ignore
---@type Level
local level = {
  version = 1,
  walls = {
    { name = "edge", closed = true, color = "#8fa3c8", points = { -5, -0.5, 6, -0.5, 6, 15.5, 5.95, 16.22, 5.81, 16.92, 5.58, 17.6, 5.26, 18.25, 4.86, 18.85, 4.39, 19.39, 3.85, 19.86, 3.25, 20.26, 2.6, 20.58, 1.92, 20.81, 1.22, 20.95, 0.5, 21, -0.22, 20.95, -0.92, 20.81, -1.6, 20.58, -2.25, 20.26, -2.85, 19.86, -3.39, 19.39, -3.86, 18.85, -4.26, 18.25, -4.58, 17.6, -4.81, 16.92, -4.95, 16.22, -5, 15.5 } },
    { x1 = 5, y1 = -0.5, x2 = 5, y2 = 14.4, color = "#8fa3c8" },
    { name = "gate", x1 = 5, y1 = 14.4, x2 = 6, y2 = 15.4, color = "#ffd45e", responses = { { "one_way", angle = 1.5708 } } },
    { name = "rib", color = "#8fa3c8", points = { -4.93, 16.4, -4.8, 15.65, -4.4, 14.95, -3.7, 14.45, -5, 13.6 } },
    { name = "guide", color = "#8fa3c8", group = "rail", points = { -4.1, 6.4, -4.1, 5, -4.03, 4.72, -3.87, 4.47, -3.65, 4.26, -1.9, 3.12 } },
    { name = "rib", color = "#8fa3c8", points = { -5, 9.6, -4.9, 9.1, -4.65, 8.6, -4.1, 7.9, -5, 7.7 } },
    { name = "sling", color = "#8fa3c8", points = { -3.2, 6.5, -3.2, 5.05, -2.2, 4.35 } },
    { x1 = -2.2, y1 = 4.35, x2 = -3.2, y2 = 6.5, color = "#ff8ac2", responses = { { "kicker", speed = 8 }, { "trigger", event = "sling" } } },
    { name = "guide", color = "#8fa3c8", group = "rail", points = { 4.1, 6.4, 4.1, 5, 4.03, 4.72, 3.87, 4.47, 3.65, 4.26, 1.9, 3.12 } },
    { name = "rib", color = "#8fa3c8", points = { 5, 9.6, 4.9, 9.1, 4.65, 8.6, 4.1, 7.9, 5, 7.7 } },
    { name = "sling", color = "#8fa3c8", points = { 3.2, 6.5, 3.2, 5.05, 2.2, 4.35 } },
    { x1 = 2.2, y1 = 4.35, x2 = 3.2, y2 = 6.5, color = "#ff8ac2", responses = { { "kicker", speed = 8 }, { "trigger", event = "sling" } } },
    { x1 = -2.1, y1 = 17.7, x2 = -2.1, y2 = 18.7, color = "#8fa3c8" },
    { x1 = -0.5, y1 = 17.7, x2 = -0.5, y2 = 18.7, color = "#8fa3c8" },
    { x1 = 1.1, y1 = 17.7, x2 = 1.1, y2 = 18.7, color = "#8fa3c8" },
    { x1 = 2.7, y1 = 17.7, x2 = 2.7, y2 = 18.7, color = "#8fa3c8" },
  },
  pads = {
    { name = "lane", script = { "trigger", event = "lane" }, x = -1.3, y = 18.2, radius = 0.42, color = "#4fd1e0" },
    { name = "lane", script = { "trigger", event = "lane" }, x = 0.3, y = 18.2, radius = 0.42, color = "#4fd1e0" },
    { name = "lane", script = { "trigger", event = "lane" }, x = 1.9, y = 18.2, radius = 0.42, color = "#4fd1e0" },
    { name = "drain", script = { "trigger", event = "drain" }, x = 0, y = 0.1, color = "#07090c", look = "plain", points = { -5, -0.6, 5, -0.6, 5, 0.6, -5, 0.6 } },
  },
  bodies = {
    { name = "left flipper", x = -2, y = 2.85, radius = 0.15, mass = 4, color = "#ffd45e", ignores = { "rail" }, responses = { { "bounce", restitution = 0.1 } }, points = { 0.06, 0.11, -0.11, 0.06, -0.06, -0.11, 1.32, -0.72 } },
    { name = "target", x = -3.75, y = 10.5, angle = 1.148, length = 0.76, width = 0.3, mass = math.huge, color = "#5fd38d", look = "plain", responses = { { "bounce", restitution = 0.3 }, { "trigger", event = "target" } } },
    { name = "target", x = -3.39, y = 11.3, angle = 1.148, length = 0.76, width = 0.3, mass = math.huge, color = "#5fd38d", look = "plain", responses = { { "bounce", restitution = 0.3 }, { "trigger", event = "target" } } },
    { name = "target", x = -3.03, y = 12.1, angle = 1.148, length = 0.76, width = 0.3, mass = math.huge, color = "#5fd38d", look = "plain", responses = { { "bounce", restitution = 0.3 }, { "trigger", event = "target" } } },
    { name = "right flipper", x = 2, y = 2.85, radius = 0.15, mass = 4, color = "#ffd45e", ignores = { "rail" }, responses = { { "bounce", restitution = 0.1 } }, points = { -0.06, 0.11, 0.11, 0.06, 0.06, -0.11, -1.32, -0.72 } },
    { name = "target", x = 3.75, y = 10.5, angle = -1.148, length = 0.76, width = 0.3, mass = math.huge, color = "#5fd38d", look = "plain", responses = { { "bounce", restitution = 0.3 }, { "trigger", event = "target" } } },
    { name = "target", x = 3.39, y = 11.3, angle = -1.148, length = 0.76, width = 0.3, mass = math.huge, color = "#5fd38d", look = "plain", responses = { { "bounce", restitution = 0.3 }, { "trigger", event = "target" } } },
    { name = "target", x = 3.03, y = 12.1, angle = -1.148, length = 0.76, width = 0.3, mass = math.huge, color = "#5fd38d", look = "plain", responses = { { "bounce", restitution = 0.3 }, { "trigger", event = "target" } } },
    { name = "bumper", x = -1.5, y = 15.3, radius = 0.75, mass = math.huge, color = "#f2555a", responses = { { "bounce", restitution = 0.3 }, { "kicker", speed = 10 }, { "trigger", event = "bumper" } } },
    { name = "bumper", x = 2.1, y = 15.3, radius = 0.75, mass = math.huge, color = "#f2555a", responses = { { "bounce", restitution = 0.3 }, { "kicker", speed = 10 }, { "trigger", event = "bumper" } } },
    { name = "bumper", x = 0.3, y = 13.1, radius = 0.75, mass = math.huge, color = "#f2555a", responses = { { "bounce", restitution = 0.3 }, { "kicker", speed = 10 }, { "trigger", event = "bumper" } } },
    { name = "plunger", x = 5.5, y = 1.6, length = 0.8, width = 0.5, color = "#f2555a", look = "plain", responses = { { "bounce", priority = 1, restitution = 0 } } },
  },
  joints = {
    { name = "left", kind = "hinge", a = "left flipper", x = -2, y = 2.85, min = 0, max = 1, speed = 0, torque = 4000 },
    { name = "right", kind = "hinge", a = "right flipper", x = 2, y = 2.85, min = -1, max = 0, speed = 0, torque = 4000 },
    { name = "plunger", kind = "slider", a = "plunger", angle = 1.5708, min = -1.2, max = 0, speed = 0, force = 640 },
  },
  fields = {
    { "gravity", y = -13 },
  },
}

return level
