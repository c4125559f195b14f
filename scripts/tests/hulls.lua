local tests = {}

local EXACT = 1e-9

local function drag(from_x, from_y, to_x, to_y)
  test.mouse(0, 0, from_x, from_y)
  test.down("mouse1")
  test.step(1)
  test.mouse(0, 0, to_x, to_y)
  test.step(1)
  test.up("mouse1")
  test.step(1)
end

function tests.it_starts_with_boxes_apart_and_spheres_overlapping()
  test.scene("hulls")
  -- Each axis, then the ranges of red and blue along it, worked out from the corners.
  local rows = {
    { 0.6, 0.8, -5.6, 4.4, -5.8, 1.8 },
    { 0.8, -0.6, -5.8, -0.8, 1, 12 },
    { -0.6, 0.8, -0.8, 6.8, -11.8, -1.8 },
    { 0.8, 0.6, -7, 4, -2.6, 2.4 },
  }
  for i, row in ipairs(rows) do
    local axis = world.data.axes[i]
    local red, blue = axis.ranges[1], axis.ranges[2]
    for column, got in ipairs({ axis.x, axis.y, red[1], red[2], blue[1], blue[2] }) do
      test.near(got, row[column], EXACT)
    end
  end
  test.near(world.data.gap, 1.8, EXACT)
  test.equal(world.data.boxes_touch, false)
  test.equal(world.data.spheres_touch, true)
end

function tests.a_car_can_be_dragged_into_the_other()
  test.scene("hulls")
  drag(-2, 2, -2 + 0.8 * 2, 2 - 0.6 * 2)
  test.step(10)
  test.near(world.data.axes[2].gap, 1.8 - 2, EXACT)
  test.equal(world.data.boxes_touch, true)
end

function tests.a_car_is_turned_by_its_knob()
  test.scene("hulls")
  drag(4 - 0.6 * 6.6, -5.5 + 0.8 * 6.6, 4, 20)
  local blue = assert(world.find("blue"))
  test.near(blue.angle, math.pi / 2, EXACT)
  test.equal(blue.x, 4)
end

return tests
