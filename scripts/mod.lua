-- Carom's own games as one, so that `carom pack scripts --web` makes a site of them.

return {
  version = 1,
  title = "Carom",
  scene = "start",
  id = "carom",
  about = "Physics games that you change while they run. F10 opens the tools.",
}
