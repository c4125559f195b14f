-- The pitch and both teams, as they stand for a kick-off. The rules are in scenes/football.

-- stylua: ignore
---@type Level
local level = {
  version = 1,
  walls = {
    { name = "lines", closed = true, color = "#eef2f7", ignores = { "red", "blue" }, points = { -16, -11, 16, -11, 18, -9, 18, -3.5, 20.2, -3.5, 20.2, 3.5, 18, 3.5, 18, 9, 16, 11, -16, 11, -18, 9, -18, 3.5, -20.2, 3.5, -20.2, -3.5, -18, -3.5, -18, -9 } },
    { name = "boards", closed = true, color = "#11151c", points = { -22, -13, 22, -13, 22, 13, -22, 13 } },
  },
  pads = {
    { name = "red goal", script = { "trigger", by = "ball", event = "goal" }, x = -19.35, y = 0, color = "#f2555a55", look = "plain", data = { scorer = "blue" }, points = { -0.85, -3.5, 0.85, -3.5, 0.85, 3.5, -0.85, 3.5 } },
    { name = "blue goal", script = { "trigger", by = "ball", event = "goal" }, x = 19.35, y = 0, color = "#5b9dff55", look = "plain", data = { scorer = "red" }, points = { -0.85, -3.5, 0.85, -3.5, 0.85, 3.5, -0.85, 3.5 } },
  },
  bodies = {
    { name = "ball", radius = 0.45, mass = 6, color = "#ffffff", fields = { { "drag", rate = 0.55 }, "rolling" }, responses = { { "bounce", restitution = 0.6 } } },
    { name = "red captain", x = -5, y = 0, angle = 0, radius = 0.85, mass = 70, color = "#f2555a", controller = "footballer", grip = 32, group = "red", responses = { { "bounce", restitution = 0.2 } }, data = { role = "captain", team = "red" } },
    { name = "red winger", x = -10, y = -5, angle = 0, radius = 0.85, mass = 70, color = "#f2555a", controller = "footballer", grip = 32, group = "red", responses = { { "bounce", restitution = 0.2 } }, data = { role = "winger", team = "red" } },
    { name = "red keeper", x = -16.5, y = 0, angle = 0, radius = 0.85, mass = 70, color = "#ff9440", controller = { "footballer", computer = 0.4 }, grip = 32, group = "red", responses = { { "bounce", restitution = 0.2 } }, data = { role = "keeper", team = "red" } },
    { name = "post", x = -18, y = -3.5, radius = 0.28, mass = math.huge, color = "#eef2f7" },
    { name = "post", x = -18, y = 3.5, radius = 0.28, mass = math.huge, color = "#eef2f7" },
    { name = "blue captain", x = 5, y = 0, angle = 3.1416, radius = 0.85, mass = 70, color = "#5b9dff", controller = "footballer", grip = 32, group = "blue", responses = { { "bounce", restitution = 0.2 } }, data = { role = "captain", team = "blue" } },
    { name = "blue winger", x = 10, y = 5, angle = 3.1416, radius = 0.85, mass = 70, color = "#5b9dff", controller = "footballer", grip = 32, group = "blue", responses = { { "bounce", restitution = 0.2 } }, data = { role = "winger", team = "blue" } },
    { name = "blue keeper", x = 16.5, y = 0, angle = 3.1416, radius = 0.85, mass = 70, color = "#4fd1e0", controller = { "footballer", computer = 0.4 }, grip = 32, group = "blue", responses = { { "bounce", restitution = 0.2 } }, data = { role = "keeper", team = "blue" } },
    { name = "post", x = 18, y = -3.5, radius = 0.28, mass = math.huge, color = "#eef2f7" },
    { name = "post", x = 18, y = 3.5, radius = 0.28, mass = math.huge, color = "#eef2f7" },
  },
}

return level
