---@meta
-- Metres, seconds, kilograms and radians; x to the right, y up the screen, z off the ground.

---@class World
---@field time number Seconds since the scene started.
---@field tick integer Ticks since the scene started.
---@field dt number The length of a tick.
---@field scene string The name of the scene.
---@field paused boolean As `world.pause` last left it.
---@field finished string? The reason given to `world.finish`.
---@field data table<any, any> Plain data shared between scripts, such as the score.
---@field track Track|any The circuit, or nil if none is in use.
world = {}

---Makes a body.
---@param spec BodySpec
---@return Body
function world.spawn(spec) end

---Adds a field that acts on every body.
---@param field Reference
function world.add_field(field) end

---Takes away a field added by `world.add_field`.
---@param name string
function world.remove_field(name) end

---@param rule Reference
function world.add_rule(rule) end

---@param spec WallSpec
---@return Wall
function world.add_wall(spec) end

---@param spec JointSpec
---@return Joint
function world.add_joint(spec) end

---@param spec PadSpec
---@return Pad
function world.add_pad(spec) end

---Lays a circuit's walls and sets `world.track`, unless the player chose one with `--track`.
---@param name string
function world.use_track(name) end

---Builds `levels/NAME.lua`.
---@param name string
---@return BuiltLevel
function world.add_level(name) end

---Lays out `maps/NAME.tmx`.
---@param name string
---@param options? MapOptions
---@return Map
function world.add_map(name, options) end

---From the next tick, stops or restarts the bodies, their scripts, fields, timers and the time.
---@param on boolean
function world.pause(on) end

---Closes a packed game, and ends a `run`. With the tools it only says so, and pauses.
function world.quit() end

---Calls `action(self, ...)` in the first tick that ends `seconds` from now or later.
---@param seconds number
---@param action function|string A function, or the name of one of this script's.
---@param ... any
---@return Timer
function world.after(seconds, action, ...) end

---The same, again and again, and at most once a tick.
---@param seconds number
---@param action function|string
---@param ... any
---@return Timer
function world.every(seconds, action, ...) end

---@class Prediction
---@field seconds number How far to look ahead, up to 600.
---@field before? fun(self: Self) Runs first in the copy, and may change it.
---@field after fun(self: Self): ... Runs last in the copy. It returns plain data and handles.
---@field done fun(self: Self, ...: any) Gets those, in the real game, some ticks later.

---Plays a copy of the game, as it is at the end of this tick, under the inputs now held.
---@param prediction Prediction
---@return Timer
function world.predict(prediction) end

---Starts a scene afresh at the end of this tick.
---@param scene string
---@param data? table Copied, to be its `world.data`.
function world.load(scene, data) end

---Ends the game.
---@param reason? string
function world.finish(reason) end

---Gives a parameter a live value, as the tuning panel does.
---@param name string Such as `"gravity.strength"`.
---@param value Value? Nil drops the live value.
function world.set(name, value) end

---The present value of a parameter.
---@param name string
---@return any
function world.get(name) end

---Every body, in creation order.
---@return Body[]
function world.bodies() end

---Every pad, in creation order.
---@return Pad[]
function world.pads() end

---Every joint, in creation order.
---@return Joint[]
function world.joints() end

---Every segment of every wall, in creation order.
---@param options? { track: boolean? } `track = false` leaves out the track's.
---@return Segment[]
function world.walls(options) end

---The names of the files in a folder of the mods, such as "levels" or "tracks", in order.
---@param folder string
---@return string[]
function world.list(folder) end

---Opens the editor on a level, if there is a window whose tools are not locked.
---@param level string
function world.edit(level) end

---@param name string
---@return Body?
function world.find(name) end

---The bodies whose centres are within `radius` of a point, nearest first.
---@param x number
---@param y number
---@param radius number
---@return Body[]
function world.near(x, y, radius) end

---Whether a ball could be put here without touching a body or a wall.
---@param x number
---@param y number
---@param radius number
---@return boolean
function world.is_free(x, y, radius) end

---The first thing along a ray, or nil if there is nothing within `range`.
---@param x number
---@param y number
---@param angle number
---@param range number
---@param options? RayOptions
---@return number? distance
---@return Body? body Nil for a wall.
---@return number nx The normal of what was hit.
---@return number ny
function world.raycast(x, y, angle, range, options) end

---How far each ray of a fan goes, from right to left. One that meets nothing reads `range`.
---@param x number
---@param y number
---@param angle number That of the middle of the fan.
---@param range number
---@param options FanOptions
---@return number[]
function world.fan(x, y, angle, range, options) end

---The kinetic energy of all movable bodies, in joules.
---@return number
function world.energy() end

---@class RayOptions
---@field radius? number Sweeps a ball of this radius instead of a point.
---@field ignore? Body
---@field ignores? Ignores
---@field walls? boolean False to pass through walls.
---@field bodies? boolean False to pass through bodies.

---@class FanOptions: RayOptions
---@field count integer
---@field spread number The angle from the first ray to the last.
---@field into? number[] A list to fill and return, in place of a new one.

---@class Timer
---@field valid boolean Whether it has yet to fire, or to fire again.
local Timer = {}

---Stops it. This is harmless once it has ended.
function Timer:cancel() end

---Plain data that outlives the program, such as a high score. Each game has its own.
---@type table<any, any>
storage = {}
