-- The shipped swirl, written another way: a method, a type annotation and a helper function.

local swirl = { params = { rate = 0.1 } }

local function sideways(body: Body, rate: number)
  return -rate * body.vy, rate * body.vx, 0
end

function swirl:at(body: Body)
  return sideways(body, self.rate)
end

return swirl
