//! What a joint's handle reads and does.

use super::body::gone;
use super::context::{Api, define, receiver};
use super::joint_spec;
use crate::physics::{Frame, Joint, JointId, JointKind};
use crate::script::values::no_such_key;
use crate::script::vm::Handle;
use mlua::{IntoLua, Table, Value};

#[rustfmt::skip]
pub const MEMBERS: [&str; 26] = [
    "id", "name", "kind", "valid", "a", "b", "color", "collide", "force", "position", "breaks", "ax",
    "ay", "bx", "by", "min", "max", "speed", "torque", "length", "stiffness", "damping", "set",
    "remove", "target", "ratio",
];

pub fn read(api: &Api, id: JointId, key: &str) -> mlua::Result<Value> {
    let (lua, state) = (&api.runtime.vm.lua, api.state.borrow());
    let (joint, frames) = match (key, state.joint(id)) {
        ("id", _) => return id.0.into_lua(lua),
        ("valid", found) => return found.is_some_and(|(j, _)| state.holds(j)).into_lua(lua),
        (_, found) => found.map_or_else(|| gone(Handle::Joint(id)), Ok)?,
    };
    let label = state.joints.get(&id);
    match key {
        "name" => label.and_then(|label| label.name.as_deref()).into_lua(lua),
        "color" => label.and_then(|label| label.color).map(|c| c.to_string()).into_lua(lua),
        "kind" => joint.kind.name().into_lua(lua),
        "a" => Handle::Body(joint.a).into_lua(lua),
        "b" => joint.b.map(Handle::Body).into_lua(lua),
        "collide" => joint.collide.into_lua(lua),
        _ if MEMBERS.contains(&key) => number(joint, frames, key).into_lua(lua),
        _ => no_such_key("a joint", key, MEMBERS),
    }
}

/// `None` if a joint of its kind has no such number.
fn number(joint: &Joint, frames: [Frame; 2], key: &str) -> Option<f64> {
    use JointKind::{Gear, Hinge, Rod, Rope, Spring, Wheel};
    let [a, b] = joint.ends(frames);
    Some(match (key, joint.kind) {
        ("force", _) => joint.force,
        ("position", _) => joint.position(frames),
        ("breaks", _) => joint.breaks,
        ("ax", _) => a.x,
        ("ay", _) => a.y,
        ("bx", _) => b.x,
        ("by", _) => b.y,
        ("min", Rod { .. } | Rope { .. }) => joint.winch.min,
        ("max", Rod { .. } | Rope { .. }) => joint.winch.max,
        ("speed", Rod { .. } | Rope { .. }) => joint.winch.speed,
        ("stiffness", Spring { stiffness, .. }) => stiffness,
        ("damping", Spring { damping, .. }) => damping,
        ("torque", Hinge(freedom) | Wheel { freedom, .. }) => freedom.effort,
        ("ratio", Gear { ratio }) => ratio,
        ("length", kind) => kind.length()?,
        ("min", kind) => kind.freedom()?.min,
        ("max", kind) => kind.freedom()?.max,
        ("speed", kind) => kind.freedom()?.speed,
        ("stiffness", kind) => kind.freedom()?.stiffness,
        ("damping", kind) => kind.freedom()?.damping,
        ("target", kind) => kind.freedom()?.target,
        _ => return None,
    })
}

pub fn methods(api: &Api) -> mlua::Result<Table> {
    let this = |api: &Api, joint: &Value, method| {
        api.runtime.caller.must_write(method)?;
        receiver(joint, method, |h| if let Handle::Joint(id) = h { Some(id) } else { None })
    };
    let methods = api.runtime.vm.lua.create_table()?;
    define(api, &methods, "set", move |api, (joint, changes): (Value, Value)| {
        let (id, mut state) = (this(api, &joint, "joint:set")?, api.state.borrow_mut());
        let (Some(index), Some((joint, frames))) =
            (state.world.joint_index_of(id), state.joint(id))
        else {
            return gone(Handle::Joint(id));
        };
        let mut joint = joint.clone();
        let label = joint_spec::set(&changes, &mut joint, frames)?;
        state.set_joint(index, joint);
        state.label_joint(id, label);
        Ok(())
    })?;
    define(api, &methods, "remove", move |api, joint: Value| {
        let (id, world) = (this(api, &joint, "joint:remove")?, &mut api.state.borrow_mut().world);
        world.joint_index_of(id).into_iter().for_each(|at| world.joint_mut(at).removed = true);
        Ok(())
    })?;
    Ok(methods)
}
