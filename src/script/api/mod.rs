//! What scripts can call and read. Everything that they give is checked here, at the border.

mod body;
pub mod draw;
pub mod hit;
mod input;
mod pad;
mod query;
mod spawn;
mod spec;
pub mod track;
mod values;
mod world;

pub use spec::Spec;
pub use values::{Range, number, param, param_value};

use super::Host;
use super::caller::Rights;
use super::sandbox::hidden_metatable;
use super::vm::{Handle, Scalar, meter};
use crate::text::did_you_mean;
use mlua::{FromLuaMulti, Function, IntoLuaMulti, LightUserData, Table, Value};

/// What a call into the host costs, in steps: it takes about as long as this many.
const CALL_COST: usize = 10;

/// An error at the script's line that called.
pub fn refuse<T>(message: impl Into<String>) -> mlua::Result<T> {
    Err(mlua::Error::RuntimeError(message.into()))
}

/// `body` as a Lua function.
pub fn function<A: FromLuaMulti, R: IntoLuaMulti>(
    host: &Host,
    body: impl Fn(&Host, A) -> mlua::Result<R> + 'static,
) -> mlua::Result<Function> {
    let me = host.me.clone();
    host.vm.lua.create_function(move |_, args| {
        meter::spend(CALL_COST);
        let Some(host) = me.upgrade() else { return refuse("the game is over") };
        host.caller.may_call_host()?;
        body(&host, args)
    })
}

/// Makes `body` the Lua function `table[name]`.
pub fn define<A: FromLuaMulti, R: IntoLuaMulti>(
    host: &Host,
    table: &Table,
    name: &str,
    body: impl Fn(&Host, A) -> mlua::Result<R> + 'static,
) -> mlua::Result<()> {
    table.raw_set(name, function(host, body)?)
}

/// The keys of `table` that are strings, in order.
pub fn keys_of(table: &Table) -> mlua::Result<Vec<String>> {
    let mut keys = Vec::new();
    table.for_each(|key: Value, _: Value| {
        keys.extend(key.as_string().map(|key| key.to_string_lossy()));
        Ok(())
    })?;
    keys.sort();
    Ok(keys)
}

pub fn install(host: &Host, globals: &Table) -> mlua::Result<()> {
    globals.raw_set("world", world::table(host)?)?;
    globals.raw_set("input", input::table(host)?)?;
    globals.raw_set("draw", draw::table(host)?)?;
    install_handles(host)
}

/// `table` with the metatable `meta`, marked so that a message can call it `name`.
fn api_table(name: &str, table: Table, meta: Table) -> mlua::Result<Table> {
    meta.raw_set(values::API_NAME, name)?;
    table.set_metatable(Some(meta))?;
    Ok(table)
}

/// All handles have the one metatable.
fn install_handles(host: &Host) -> mlua::Result<()> {
    // Looking a key up in Lua's own tables would mean making a string of it again.
    let by_name = |methods: Table| methods.pairs().collect::<mlua::Result<Vec<(String, Value)>>>();
    let (body_methods, pad_methods) =
        (by_name(body::methods(host)?)?, by_name(pad::methods(host)?)?);
    let quick = |host: &Host, handle, key: &[u8]| match handle {
        Some(Handle::Body(id)) => body::quick(host, id, key),
        Some(Handle::Hit) => hit::quick(host, key),
        _ => Scalar::Nil,
    };
    let slow = move |host: &Host, owner: &Value, key: &str| {
        let methods = match Handle::of(owner) {
            Some(Handle::Body(_)) => &body_methods[..],
            Some(Handle::Pad(_)) => &pad_methods,
            _ => &[],
        };
        match methods.iter().find(|(name, _)| name == key) {
            Some((_, method)) => Ok(method.clone()),
            None => read_handle(host, owner, key),
        }
    };
    let meta = indexed(host, quick, slow)?;
    define(host, &meta, "__tostring", |_, owner: Value| {
        Ok(Handle::of(&owner).map(|h| h.to_string()))
    })?;
    define(host, &meta, "__newindex", |_, (owner, key): (Value, String)| -> mlua::Result<()> {
        refuse(match Handle::of(&owner) {
            Some(Handle::Body(_)) if spawn::KEYS.contains(&key.as_str()) => {
                format!("body.{key} cannot be assigned to; write body:set({{ {key} = ... }})")
            }
            Some(Handle::Hit) | None => "a hit cannot be written to".to_owned(),
            _ => format!("a handle cannot be written to; keep '{key}' in its data table"),
        })
    })?;
    host.vm.lua.set_type_metatable::<LightUserData>(Some(meta));
    Ok(())
}

fn read_handle(host: &Host, owner: &Value, key: &str) -> mlua::Result<Value> {
    match Handle::of(owner) {
        Some(Handle::Body(id)) => body::read(host, id, key),
        Some(Handle::Pad(id)) => pad::read(host, id, key),
        _ => hit::read(host, key),
    }
}

/// A metatable whose `__index` asks `quick` for numbers and booleans, and `slow` for all else.
fn indexed(
    host: &Host,
    quick: impl Fn(&Host, Option<Handle>, &[u8]) -> Scalar + 'static,
    slow: impl Fn(&Host, &Value, &str) -> mlua::Result<Value> + 'static,
) -> mlua::Result<Table> {
    let slow = function(host, move |host, (owner, key): (Value, Value)| match &key {
        Value::String(key) => slow(host, &owner, &key.to_str()?),
        other => refuse(format!("a {} cannot be a key here", other.type_name())),
    })?;
    let me = host.me.clone();
    let quick = move |handle, key: &[u8]| match me.upgrade() {
        Some(host) if host.caller.rights.get() != Rights::Load => quick(&host, handle, key),
        _ => Scalar::Nil,
    };
    let meta = hidden_metatable(host)?;
    meta.raw_set("__index", host.vm.indexer(quick, slow)?)?;
    Ok(meta)
}

/// The error for reading a key that `what` does not have.
pub fn no_such_key<T, S: AsRef<str>>(
    what: &str,
    key: &str,
    known: impl IntoIterator<Item = S>,
) -> mlua::Result<T> {
    refuse(format!("{what} has no '{key}'{}", did_you_mean(key, known)))
}

/// The names that can be read from `value`.
pub fn members(host: &Host, value: &Value) -> Vec<String> {
    let is = |name: &str| host.sandbox().globals.raw_get::<Value>(name).is_ok_and(|g| g == *value);
    let computed: &[&str] = match Handle::of(value) {
        Some(Handle::Body(_)) => &body::members().collect::<Vec<_>>(),
        Some(Handle::Pad(_)) => &pad::MEMBERS,
        Some(Handle::Hit) => &hit::MEMBERS,
        None if is("world") => &world::VALUES,
        None if is("input") => &input::VALUES,
        None => &[],
    };
    let mut names = value.as_table().and_then(|table| keys_of(table).ok()).unwrap_or_default();
    names.extend(computed.iter().map(|&name| name.to_owned()));
    names
}

/// `owner[name]`, without running any script's code.
pub fn member(host: &Host, owner: &Value, name: &str) -> Option<Value> {
    let Value::Table(table) = owner else { return read_handle(host, owner, name).ok() };
    let is_world =
        host.sandbox().globals.raw_get::<Table>("world").is_ok_and(|world| world == *table);
    if is_world { table.get(name).ok() } else { table.raw_get(name).ok() }
}

/// The `data` table of `owner`, or of the world: read-only unless the caller may change the world.
pub fn data_of(host: &Host, owner: Option<Handle>) -> mlua::Result<Value> {
    let (lua, rights) = (&host.vm.lua, host.caller.rights.get());
    let mut stage = host.stage.borrow_mut();
    let Some(rig) = stage.rig_mut(owner) else { return Ok(Value::Nil) };
    let made = rig.data.is_none();
    if made && rights.write_nothing() {
        // Making the real one would change the game's state.
        let empty = lua.create_table()?;
        empty.set_readonly(true);
        return Ok(Value::Table(empty));
    }
    let key = rig.data.take().map_or_else(|| lua.create_registry_value(lua.create_table()?), Ok)?;
    let key = rig.data.insert(key);
    let data: Table = lua.registry_value(key)?;
    if rights != Rights::Write && !data.is_readonly() {
        host.vm.lock([&*key])?;
    }
    if made {
        stage.cast_changed();
    }
    Ok(Value::Table(data))
}
