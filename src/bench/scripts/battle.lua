-- Goes past the title of `tanks`.

local battle = { scenes = "tanks" }

function battle.tick()
  if not world.data.seats then
    world.load(world.scene, { seats = 1 })
  end
end

return battle
