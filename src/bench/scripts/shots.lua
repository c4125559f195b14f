-- Tries 200 golf shots of five seconds each, and ends the game when the last is answered.

local SHOTS = 200

local shots = { scenes = "golf" }

function shots.init()
  local ball = world.find("ball")
  for n = 1, SHOTS do
    world.predict({
      seconds = 5,
      before = function()
        ball:set({ vx = 10 * math.cos(n), vy = 10 * math.sin(n) })
      end,
      after = function()
        return ball.valid and ball.x
      end,
      done = function()
        world.data.answers = n
      end,
    })
  end
end

function shots.tick()
  if world.data.answers == SHOTS then
    world.finish()
  end
end

return shots
