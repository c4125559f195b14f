---@meta
-- Handles to bodies and pads. They compare with `==`, serve as table keys and may be stored.

---@class Body
---@field id integer Counts up from 1, and is never used twice.
---@field name string?
---@field x number
---@field y number
---@field z number The height of the centre above its resting level.
---@field vx number
---@field vy number
---@field vz number
---@field angle number Radians, anticlockwise from +x.
---@field spin number Radians a second.
---@field mass number `math.huge` for an immovable body.
---@field hull "sphere"|"box"|"polygon"|"shapes"
---@field points number[]? A polygon's corners, about its centre of mass.
---@field shapes ShapeSpec[]? The shapes of a body that has several, about its centre of mass.
---@field fixed_angle boolean
---@field surface_speed number
---@field ground_friction number
---@field group string?
---@field look Look?
---@field radius number For a box or a polygon, that of its bounding sphere.
---@field length number
---@field width number
---@field height number
---@field grounded boolean
---@field valid boolean False once the body has been removed.
---@field data table<any, any> Plain data about this body, shared between scripts.
---@field color string? Nil unless it was given one.
---@field sprite string?
---@field grip number
---@field air_grip number
---@field top_speed number
---@field top_spin number
---@field controller string? The name of its controller.
---@field vehicle string? The name of its vehicle.
---@field fault string? Why its controller is switched off.
local Body = {}

---Adds an impulse, in N s. Applied at the point `x, y`, it also spins a box.
---@param jx number
---@param jy number
---@param jz? number
---@param x? number
---@param y? number
function Body:impulse(jx, jy, jz, x, y) end

---Pushes it all through the next tick, in N: through its centre, or at the point `x, y`.
---@param fx number
---@param fy number
---@param x? number
---@param y? number
function Body:force(fx, fy, x, y) end

---Turns it all through the next tick.
---@param torque number In N m, anticlockwise.
function Body:torque(torque) end

---Where a point of its own frame is in the world. Its centre of mass is 0, 0.
---@param x number
---@param y number
---@return number x
---@return number y
function Body:to_world(x, y) end

---Where a point of the world is in its own frame.
---@param x number
---@param y number
---@return number x
---@return number y
function Body:to_local(x, y) end

---The velocity of the part of it that is at a point of the world.
---@param x number
---@param y number
---@return number vx
---@return number vy
function Body:velocity_at(x, y) end

---What it rests against. In the middle of a step, as in `react`, the list is empty.
---@return Contact[]
function Body:contacts() end

---Changes anything that `world.spawn` can give.
---@param changes BodySpec
function Body:set(changes) end

---Removes the body. It stays readable until the tick ends.
function Body:remove() end

---The three parts of the body's change of velocity in this tick, in m/s.
---@return Contributions
function Body:contributions() end

---A parameter of its vehicle, or a number, boolean or string in the vehicle's `self`. Else nil.
---@param name string
---@return any
function Body:gauge(name) end

---@class Contact
---@field other Body?
---@field wall Wall? Nil for the track's.
---@field x number
---@field y number
---@field nx number The normal, which points toward the body.
---@field ny number
---@field force number Along the normal, in N.

---One part of a body: a disc of `radius`, a box of `length` and `width`, or an outline of `points`.
---@class ShapeSpec
---@field radius? number
---@field length? number
---@field width? number
---@field height? number
---@field points? number[]
---@field x? number Where it is in the body's frame.
---@field y? number
---@field angle? number

---@class Contributions
---@field field Vector
---@field controller Vector
---@field collision Vector Impacts, the ground's support, and impulses from scripts.

---@alias Vector { x: number, y: number, z: number }

---@alias Look "car"|"crate"|"plain"|"none"

---Groups by name, bodies and walls.
---@alias Ignores (string|Body|Wall)[]|string|Body|Wall|false

---A sphere gives `radius`; a box gives `length`, `width` and `height`; a polygon gives `points`.
---@class BodySpec
---@field name? string
---@field x? number
---@field y? number
---@field z? number
---@field vx? number
---@field vy? number
---@field vz? number
---@field angle? number
---@field spin? number
---@field mass? number `math.huge` makes it immovable.
---@field radius? number
---@field length? number
---@field width? number
---@field height? number
---@field points? number[]|false An outline, `{ x1, y1, x2, y2, ... }`, rounded by `radius`.
---@field shapes? ShapeSpec[] In place of those: up to 64 parts of one rigid body.
---@field fixed_angle? boolean No contact, joint or push turns it.
---@field surface_speed? number How fast friction carries things clockwise round it, in m/s.
---@field ground_friction? number A coefficient of friction with the ground. Default 0.
---@field group? string|false
---@field ignores? Ignores What it passes through.
---@field budget? number The steps that its controller may take in a tick.
---@field memory? number The MiB that its controller may keep.
---@field look? Look
---@field color? Color
---@field sprite? Sprite
---@field data? table
---@field controller? Reference|false
---@field vehicle? Reference|false What obeys the controller, in place of the limits below.
---@field grip? number The most its controller can accelerate it on the ground. Default 12 m/s².
---@field air_grip? number The same in the air. Default 0.
---@field top_speed? number The speed past which its controller cannot push it.
---@field top_spin? number The same for spin.
---@field fields? Reference[] Fields that act on it besides the world's.
---@field responses? Reference[] Default `{ "elastic" }`.
---@field landing? Reference Its response to the ground. By default it does not bounce.

---@class Pad
---@field id integer
---@field name string?
---@field x number
---@field y number
---@field angle number
---@field radius number With points, that of the circle that holds them.
---@field points number[]?
---@field touch "centre"|"hull"
---@field height number
---@field follow Body? The body that it rides on.
---@field look Look?
---@field color string? Nil unless it was given one.
---@field script string? The name of its script.
---@field valid boolean False once the pad has been removed.
---@field data table<any, any>
local Pad = {}

---The bodies on it, in creation order.
---@return Body[]
function Pad:bodies() end

---Changes anything that `world.add_pad` can give, but its script.
---@param changes PadSpec
function Pad:set(changes) end

---Removes the pad.
function Pad:remove() end

---@class PadSpec
---@field script? Reference
---@field x? number
---@field y? number
---@field radius? number
---@field points? number[] In place of the radius: an outline about `x, y`.
---@field angle? number
---@field touch? "centre"|"hull" `"hull"` notices any overlap of a body.
---@field height? number It notices bodies this high in the air.
---@field follow? Body|false A body to ride on.
---@field look? "plain"|"none" One solid colour, or not drawn.
---@field name? string
---@field color? Color
---@field sprite? Sprite
---@field data? table
