# The globals of a Carom script, for selene. Their members are checked by the Lua language
# server, against assets/api.
base: luau
globals:
  world:
    any: true
  input:
    any: true
  draw:
    any: true
  storage:
    any: true
  sound:
    any: true
  plot:
    args:
      - type: string
      - type: any
  test:
    any: true
  require:
    args:
      - type: string
  loadstring:
    args:
      - type: string
  assert:
    args:
      - type: any
      - type: any
        required: false
