return {
  react = function(_, body, _, hit)
    body.data.shape = hit.shape
  end,
}
