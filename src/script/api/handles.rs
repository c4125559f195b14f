//! The one metatable that all handles have.

use super::context::{Api, define, indexed};
use super::{body, hit, joint, joint_spec, pad, spawn, timer, wall};
use crate::script::state::Attachment;
use crate::script::values::refuse;
use crate::script::vm::{Handle, Scalar, meter};
use mlua::{LightUserData, Table, Value};

/// Sets the metatable of handles. Gives their methods, under the names that snapshots use.
pub fn install(api: &Api) -> mlua::Result<Vec<(String, Value)>> {
    // Looking a key up in Lua's own tables would mean making a string of it again.
    let by_name = |methods: Table| methods.pairs().collect::<mlua::Result<Vec<(String, Value)>>>();
    let (body_methods, pad_methods) = (by_name(body::methods(api)?)?, by_name(pad::methods(api)?)?);
    let timer_methods = by_name(timer::methods(api)?)?;
    let wall_methods = by_name(wall::methods(api)?)?;
    let joint_methods = by_name(joint::methods(api)?)?;
    let all = [&body_methods, &pad_methods, &timer_methods, &wall_methods, &joint_methods];
    let nouns = ["body", "pad", "timer", "wall", "joint"].into_iter().zip(all);
    let named = |(noun, methods): (_, &Vec<(String, Value)>)| -> Vec<_> {
        methods.iter().map(|(name, method)| (format!("{noun}:{name}"), method.clone())).collect()
    };
    let roots = nouns.flat_map(named).collect();
    let keep = |(name, method): &(String, Value)| {
        Ok((name.clone(), api.runtime.vm.lua.create_registry_value(method)?))
    };
    let kept = body_methods.iter().map(keep).collect::<mlua::Result<Vec<_>>>()?;
    let quick = move |api: &Api, handle, key: &[u8]| match handle {
        Some(Handle::Body(id)) => body::quick(api, id, key).or_else(|| {
            let method = kept.iter().find(|(name, _)| name.as_bytes() == key);
            method.map(|(_, method)| Scalar::stored(method))
        }),
        Some(Handle::Hit) => hit::quick(api, key),
        _ => None,
    };
    let slow = move |api: &Api, owner: &Value, key: &str| {
        let methods = match Handle::of(owner) {
            Some(Handle::Body(_)) => &body_methods[..],
            Some(Handle::Pad(_)) => &pad_methods,
            Some(Handle::Timer(_)) => &timer_methods,
            Some(Handle::Wall(_)) => &wall_methods,
            Some(Handle::Joint(_)) => &joint_methods,
            _ => &[],
        };
        match methods.iter().find(|(name, _)| name == key) {
            Some((_, method)) => Ok(method.clone()),
            None => read(api, owner, key),
        }
    };
    let meta = indexed(api, quick, slow)?;
    define(api, &meta, "__tostring", |_, owner: Value| {
        Ok(Handle::of(&owner).map(|h| h.to_string()))
    })?;
    define(api, &meta, "__newindex", |_, (owner, key): (Value, String)| -> mlua::Result<()> {
        let (noun, settable): (_, &[&str]) = match Handle::of(&owner) {
            Some(Handle::Body(_)) => ("body", &spawn::KEYS),
            Some(Handle::Pad(_)) => ("pad", &pad::KEYS),
            Some(Handle::Wall(_)) => ("wall", &wall::KEYS),
            Some(Handle::Joint(_)) => ("joint", &joint_spec::KEYS),
            Some(Handle::Timer(_)) => ("timer", &[]),
            Some(Handle::Hit) | None => ("hit", &[]),
        };
        refuse(match noun {
            _ if settable.contains(&key.as_str()) => {
                format!("{noun}.{key} cannot be assigned to; write {noun}:set({{ {key} = ... }})")
            }
            "joint" | "timer" | "hit" => format!("a {noun} cannot be written to"),
            _ => format!("a handle cannot be written to; keep '{key}' in its data table"),
        })
    })?;
    api.runtime.vm.lua.set_type_metatable::<LightUserData>(Some(meta));
    Ok(roots)
}

pub fn read(api: &Api, owner: &Value, key: &str) -> mlua::Result<Value> {
    match Handle::of(owner) {
        Some(Handle::Body(id)) => body::read(api, id, key),
        Some(Handle::Pad(id)) => pad::read(api, id, key),
        Some(Handle::Timer(id)) => timer::read(api, id, key),
        Some(Handle::Wall(id)) => wall::read(api, id, key),
        Some(Handle::Joint(id)) => joint::read(api, id, key),
        _ => hit::read(api, key),
    }
}

/// `self.body` or `self.pad`, for the `self` that is being read. That need not be the running
/// script's, since one script may run another's closure.
pub fn owner(api: &Api, key: mlua::LuaString) -> mlua::Result<Option<Handle>> {
    /// Looking through this many attachments costs a step.
    const SEARCHED_A_STEP: usize = 4;
    let (vm, caller, state) = (&api.runtime.vm, &api.runtime.caller, api.state.borrow());
    let is_read = |one: &Attachment| {
        one.self_table.get().and_then(|own| vm.address(Scalar::stored(own)))
            == Some(vm.indexed_address())
    };
    let owner = if vm.address(caller.own_table.get()) == Some(vm.indexed_address()) {
        caller.owner.get()
    } else {
        meter::spend(state.bodies.len() / SEARCHED_A_STEP);
        state.attachments().find(|one| is_read(one)).and_then(|one| one.owner)
    };
    Ok(owner.filter(|owner| (key == "pad") == matches!(owner, Handle::Pad(_))))
}
