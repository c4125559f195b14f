-- A low racing car with no drag and power to spare, so that its tyres are its only limit.

local single_track = require("lib/vehicle/single_track")

return single_track.new("A full-size racing car, on tyres that can slide", {
  friction = 12 / 9.81,
  stiffness_front = 14,
  stiffness_rear = 22,
  front = 1.55,
  rear = 1.55,
  height = 0.23,
  gyration = 1.1,
  lock = 0.6,
  steer_rate = 3,
  most_accel = 1000,
  top_speed = 70,
  reverse_speed = 10,
})
