---@meta

---@alias JointKind "hinge"|"slider"|"wheel"|"gear"|"weld"|"rod"|"rope"|"spring"

---Points are in world coordinates, as things stand at the call.
---@class JointSpec
---@field kind? JointKind Needed by `world.add_joint`, as `a` is.
---@field a? Body
---@field b? Body With none, the joint holds `a` to the world.
---@field name? string
---@field color? Color
---@field breaks? number It is removed when its force passes this, in N.
---@field collide? boolean Whether the two bodies hit each other. Default false.
---@field x? number The pivot of a hinge, a slider, a wheel or a weld.
---@field y? number
---@field angle? number The direction of travel of a slider (+x), or of a wheel's suspension (+y).
---@field min? number The least `position`, or the least length that a winch reels in to.
---@field max? number The greatest.
---@field speed? number What its motor or its winch aims for, in rad/s or m/s.
---@field torque? number The most that the motor of a hinge or a wheel can give.
---@field force? number The same for a slider's, or for a winch.
---@field target? number The `position` that the spring of a hinge, a slider or a wheel pulls toward.
---@field ratio? number A gear keeps `a.spin = -ratio * b.spin`. Default 1.
---@field ax? number The ends of a rod, a rope or a spring. By default they are the centres.
---@field ay? number
---@field bx? number
---@field by? number
---@field length? number By default, as it stands.
---@field stiffness? number Of its spring, in N/m or N m/rad.
---@field damping? number Of its spring, in N s/m or N m s/rad.

---A number that its kind does not have is nil.
---@class Joint
---@field id integer
---@field name string?
---@field kind JointKind
---@field valid boolean False once it has broken, or it or one of its bodies has been removed.
---@field a Body
---@field b Body?
---@field color string?
---@field collide boolean
---@field force number The mean force that it bore in the last tick, in N.
---@field position number A hinge's angle, a slider's or a wheel's travel, or its ends' distance.
---@field breaks number
---@field ax number Where it is fixed to `a`, now.
---@field ay number
---@field bx number Where it is fixed to `b`, or to the world.
---@field by number
---@field min number
---@field max number
---@field speed number
---@field torque number
---@field length number
---@field stiffness number
---@field damping number
---@field target number
---@field ratio number
local Joint = {}

---Changes anything that `world.add_joint` can give, but its kind and its bodies.
---@param changes JointSpec
function Joint:set(changes) end

---Removes the joint.
function Joint:remove() end
