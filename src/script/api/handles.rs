//! The one metatable that all handles have.

use super::context::{Api, define, indexed};
use super::{body, hit, pad, spawn, timer};
use crate::script::values::refuse;
use crate::script::vm::{Handle, Scalar};
use mlua::{LightUserData, Table, Value};

pub fn install(api: &Api) -> mlua::Result<()> {
    // Looking a key up in Lua's own tables would mean making a string of it again.
    let by_name = |methods: Table| methods.pairs().collect::<mlua::Result<Vec<(String, Value)>>>();
    let (body_methods, pad_methods) = (by_name(body::methods(api)?)?, by_name(pad::methods(api)?)?);
    let timer_methods = by_name(timer::methods(api)?)?;
    let quick = |api: &Api, handle, key: &[u8]| match handle {
        Some(Handle::Body(id)) => body::quick(api, id, key),
        Some(Handle::Hit) => hit::quick(api, key),
        _ => Scalar::Nil,
    };
    let slow = move |api: &Api, owner: &Value, key: &str| {
        let methods = match Handle::of(owner) {
            Some(Handle::Body(_)) => &body_methods[..],
            Some(Handle::Pad(_)) => &pad_methods,
            Some(Handle::Timer(_)) => &timer_methods,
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
        refuse(match Handle::of(&owner) {
            Some(Handle::Body(_)) if spawn::KEYS.contains(&key.as_str()) => {
                format!("body.{key} cannot be assigned to; write body:set({{ {key} = ... }})")
            }
            Some(Handle::Timer(_)) => "a timer cannot be written to".to_owned(),
            Some(Handle::Hit) | None => "a hit cannot be written to".to_owned(),
            _ => format!("a handle cannot be written to; keep '{key}' in its data table"),
        })
    })?;
    api.runtime.vm.lua.set_type_metatable::<LightUserData>(Some(meta));
    Ok(())
}

pub fn read(api: &Api, owner: &Value, key: &str) -> mlua::Result<Value> {
    match Handle::of(owner) {
        Some(Handle::Body(id)) => body::read(api, id, key),
        Some(Handle::Pad(id)) => pad::read(api, id, key),
        Some(Handle::Timer(id)) => timer::read(api, id, key),
        _ => hit::read(api, key),
    }
}
