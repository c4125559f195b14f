return {
  drive = function(_, body)
    return body.data.steer, body.data.accel
  end,
}
