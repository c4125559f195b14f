return {
  version = 1,
  fields = {
    "gravity",
  },
}
