-- The published figures of the F1TENTH car. Its body is 0.58 by 0.31 m, and weighs 3.74 kg.

local single_track = require("lib/vehicle/single_track")

return single_track.new("The F1TENTH car, at 1:10", {
  friction = 1.0489,
  stiffness_front = 4.718,
  stiffness_rear = 5.4562,
  front = 0.15875,
  rear = 0.17145,
  height = 0.074,
  gyration = math.sqrt(0.04712 / 3.74),
  lock = 0.4189,
  steer_rate = 3.2,
  most_accel = 9.51,
  top_speed = 20,
  reverse_speed = 5,
})
