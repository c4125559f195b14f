-- A level of version 1, with something in every list.
return {
  version = 1,
  about = "A gate, a pendulum and a jump",
  walls = {
    { name = "edge", points = { -20, -10, 20, -10, 20, 10, -20, 10 }, closed = true },
    { x1 = 10, y1 = -10, x2 = 10, y2 = -6, height = 0.5, color = "#f0e2c0" },
  },
  pads = {
    { name = "ramp", script = "jump", x = -10, y = -7, radius = 1 },
    { name = "tip", x = 4, y = 5, radius = 0.5, follow = "gate" },
  },
  bodies = {
    { name = "ball", x = -15, y = -7, vx = 1, radius = 0.5, data = { points = 3 } },
    { name = "gate", x = 2, y = 5, points = { -2, -0.2, 2, -0.2, 2, 0.2, -2, 0.2 } },
    { name = "post", x = -8, y = 2, mass = math.huge },
    { name = "bob", x = -5, y = 2, vy = 3, responses = { { "bounce", restitution = 0.5 } } },
  },
  joints = {
    { name = "pivot", kind = "hinge", a = "gate", x = 0, y = 5, speed = 0.5, torque = 1000 },
    { kind = "rod", a = "bob", b = "post" },
  },
  fields = {
    { "gravity", strength = 5 },
  },
  rules = {
    "sandbox_keys",
  },
}
