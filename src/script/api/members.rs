//! What can be read from a value, for completion at the console.

use super::context::{Api, known_keys};
use super::{body, handles, hit, input, joint, pad, timer, wall, world};
use crate::script::vm::Handle;
use mlua::{Table, Value};

/// The names that can be read from `value`.
pub fn members(api: &Api, value: &Value) -> Vec<String> {
    let is =
        |name: &str| api.runtime.sandbox.globals.raw_get::<Value>(name).is_ok_and(|g| g == *value);
    let computed: &[&str] = match Handle::of(value) {
        Some(Handle::Body(_)) => &body::members().collect::<Vec<_>>(),
        Some(Handle::Pad(_)) => &pad::MEMBERS,
        Some(Handle::Timer(_)) => &timer::MEMBERS,
        Some(Handle::Wall(_)) => &wall::MEMBERS,
        Some(Handle::Joint(_)) => &joint::MEMBERS,
        Some(Handle::Hit) => &hit::MEMBERS,
        None if is("world") => &world::VALUES,
        None if is("input") => &input::VALUES,
        None if value.as_table() == Some(&api.runtime.sandbox.globals) => &["storage"],
        None => &[],
    };
    known_keys(value, computed)
}

/// `owner[name]`, without running any script's code.
pub fn member(api: &Api, owner: &Value, name: &str) -> Option<Value> {
    let Value::Table(table) = owner else { return handles::read(api, owner, name).ok() };
    let is_world =
        api.runtime.sandbox.globals.raw_get::<Table>("world").is_ok_and(|world| world == *table);
    if is_world { table.get(name).ok() } else { table.raw_get(name).ok() }
}
