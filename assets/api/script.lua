---@meta
-- The table a script returns. Put `---@type Field` (or Scene, Rule, Controller, Vehicle,
-- PadScript, Response) above it, and the editor knows the arguments of every hook.

---One attachment of a script: its parameters, its owner, and whatever the script stores.
---It survives a reload and is saved in snapshots.
---@class Self
---@field body? Body|any The owner, for a script attached to a body.
---@field pad? Pad|any The owner, for a pad's script.
---@field [string] any

---A script by name, `"gravity"`, or with parameter values, `{ "bounce", restitution = 0.8 }` or
---`"bounce:restitution=0.8"`. `as = "moon"` gives this attachment's parameters their own names.
---@alias Reference string|{ [1]: string, [string]: Value|table }

---@alias Value number|boolean|string

---`"#rrggbb"`, `"#rrggbbaa"`, or `{ r, g, b, a }` from 0 to 1 with `a` optional.
---@alias Color string|number[]

---@class Param
---@field default? Value
---@field hidden? boolean Keeps it out of the tuning panel. It may then be a handle or a table.
---@field min? number The least that the tuning panel and `--set` accept.
---@field max? number The most that they accept.
---@field step? number The slider's increment.
---@field unit? string
---@field choices? Value[] The only values allowed.
---@field about? string One line for the tuning panel.
---@field point? string The parameter that is the y of a point whose x is this one.
---@field vector? string The same for a vector, which is dragged as an arrow.

---Editors take a hook's `self` to be the script, so a script claims all that `Self` has.
---@class Script: Self
---@field about? string One line for `carom list` and the scene menu.
---@field params? table<string, Value|Param> Read through `self`, tuned while the game runs.
---@field keys? string[][] Rows of the on-screen key list: `{ { "+", "add a ball" } }`.
---@field init? fun(self: Self) Fills a blank `self`. After a reload only new keys are taken.
---@field reloaded? fun(self: Self) Called after the file has been saved and swapped in.
---@field draw? fun(self: Self) Paints with `draw`, once a frame. Changes nothing.

---@class Rule: Script
---@field scenes? string[]|"*" The scenes this rule joins without being asked.
---@field claims? string[] Keys to take from the window, such as `"space"`. It offers others.
---@field tick? fun(self: Self, dt: number) Called at the end of every tick.
---@field key? fun(self: Self, name: string) Called for each key press: `"+"`, `"shift+p"`.
---@field text? fun(self: Self, typed: string) Called with what was typed, exactly.

---@class Scene: Rule
---@field category? "game"|"demo"|"benchmark" Its place in the scene menu. The default is "game".
---@field setup? fun(self: Self) Builds the world, at the start and on a restart.

---@class Task: Rule
---@field scene? Reference What is played, with any values for its parameters.
---@field data? table What `world.data` holds before that scene's `setup`.
---@field actions? integer|number[][] A count of choices, or `{ low, high }` for each number.
---@field agents? string[] Their names, if there are several.
---@field ticks? integer To a step. The default is 1.
---@field seconds? number After which an episode is cut short.
---@field act? fun(self: Self, action: any, agent: any) Carries out one agent's action.
---@field observe? fun(self: Self, agent: any): number[] What it sees.
---@field reward? fun(self: Self, agent: any): number What it has earned in this step.

---@class Field: Script
---@field uniform? fun(self: Self): number?, number?, number? The acceleration of every body.
---That of one body, and optionally a `hold`: a resistance in m/s², like friction with the ground.
---@field at? fun(self: Self, body: Body, dt: number): number?, number?, number?, number?

---@class Controller: Script
---Returns the wanted vx, vy, vz and spin; a nil leaves that part alone.
---@field update? fun(self: Self, body: Body, dt: number): number?, number?, number?, number?
---Returns the front wheels' angle, positive left, and an acceleration in m/s², negative to brake.
---@field drive? fun(self: Self, body: Body, dt: number): number?, number?

---What a controller's `drive` or its `update` returned. It is empty if there is no controller.
---@class Command
---@field steer? number
---@field accel? number
---@field vx? number
---@field vy? number
---@field vz? number
---@field spin? number

---@alias Move fun(self: Self, body: Body, command: Command, dt: number, gravity: number): number?, number?, number?, number?

---@class Vehicle: Script
---@field move? Move Returns ax, ay, az and turn, in m/s² and rad/s².

---@class PadScript: Script
---@field enter? fun(self: Self, body: Body) A body has come onto the pad.
---@field stay? fun(self: Self, body: Body, dt: number) It has spent `dt` of this tick there.
---@field leave? fun(self: Self, body: Body) It has gone off, or it or the pad was removed.

---@class Response: Script
---The law of the bounce: the impulse along the normal, a friction coefficient, and a priority.
---`false` lets the two pass through each other.
---@field impulse? fun(self: Self, hit: Hit): number|false, number?, number?
---The consequences, after the bounce. `other` is nil for a wall or the ground.
---@field react? fun(self: Self, body: Body, other: Body?, hit: Hit)

---@class Hit
---@field kind "body"|"wall"|"ground"
---@field body Body The body whose side of the hit this is.
---@field other Body? The body that it met.
---@field wall Wall? The wall that it met, unless that is the track's.
---@field shape integer Which of the `shapes` of `body` was hit, from 1.
---@field speed number The closing speed along the normal, always positive.
---@field mass number The pair's effective mass along the normal.
---@field nx number The normal, which points toward `body`.
---@field ny number
---@field nz number
---@field x number The point of contact.
---@field y number
---@field z number
---@field time number The instant of the hit, in seconds since the start.
---@field impulse number The impulse that was applied. Only in `react`.
