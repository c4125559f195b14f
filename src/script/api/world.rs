//! The `world` table.

use super::context::{Api, api_table, data_of, define, indexed, known_keys, ready_data};
use super::{carried, circuit, joint_spec, level, pad, predict, query, spawn, timer, wall};
use crate::message::Note;
use crate::script::state::Role;
use crate::script::values::{self, NoMore, mismatch, no_such_key, refuse};
use crate::script::vm::{Scalar, meter};
use crate::source::ParamSpec;
use mlua::{IntoLua, MultiValue, RegistryKey, Table, Value};

/// In steps: finding a parameter by name, and putting a track to use.
const PARAM_COST: usize = 1_000;
const TRACK_COST: usize = 200_000;

/// Its members that are not functions.
pub const VALUES: [&str; 8] =
    ["time", "tick", "dt", "scene", "paused", "finished", "data", "track"];

pub fn table(api: &Api) -> mlua::Result<Table> {
    let world = api.runtime.vm.lua.create_table()?;
    define(api, &world, "spawn", spawn::spawn)?;
    define(api, &world, "add_wall", wall::add)?;
    define(api, &world, "add_pad", pad::add)?;
    define(api, &world, "add_joint", joint_spec::add)?;
    define(api, &world, "add_level", level::add)?;
    for (name, role) in [("add_field", Role::Field), ("add_rule", Role::Rule)] {
        let what = format!("world.{name}");
        define(api, &world, name, move |api, given: Value| {
            spawn::add_script(api, &what, role, &given)
        })?;
    }
    define(api, &world, "remove_field", remove_field)?;
    define(api, &world, "use_track", use_track)?;
    define(api, &world, "finish", finish)?;
    define(api, &world, "pause", pause)?;
    define(api, &world, "quit", quit)?;
    define(api, &world, "edit", edit)?;
    define(api, &world, "list", list)?;
    define(api, &world, "set", set)?;
    define(api, &world, "get", get)?;
    define(api, &world, "load", carried::load)?;
    define(api, &world, "predict", predict::ask)?;
    timer::install(api, &world)?;
    query::install(api, &world)?;

    let track = api.runtime.vm.lua.create_registry_value(&api.track)?;
    let meta = indexed(api, move |api, _, key| quick(api, key, &track), read)?;
    define(api, &meta, "__newindex", write)?;
    api_table("world", world, meta)
}

fn quick(api: &Api, key: &[u8], track: &RegistryKey) -> Option<Scalar> {
    let state = api.state.borrow();
    Some(Scalar::number(match key {
        b"time" => state.status.time(),
        b"tick" => state.status.tick as f64,
        b"dt" => state.status.dt(),
        b"track" => return state.circuit.as_ref().map(|_| Scalar::stored(track)),
        b"data" => return ready_data(api, &state.root),
        _ => return None,
    }))
}

fn read(api: &Api, world: &Value, key: &str) -> mlua::Result<Value> {
    if !VALUES.contains(&key) {
        return no_such_key("world", key, known_keys(world, &VALUES));
    }
    api.runtime.caller.must_read("reading the world")?;
    let lua = &api.runtime.vm.lua;
    match key {
        "data" => data_of(api, None),
        "track" => api.state.borrow().circuit.as_ref().map(|_| &api.track).into_lua(lua),
        "paused" => api.status().paused.into_lua(lua),
        "scene" => api.status().scene.as_str().into_lua(lua),
        _ => api.status().finished.as_deref().into_lua(lua),
    }
}

fn write(api: &Api, (_, key, value): (Value, String, Value)) -> mlua::Result<()> {
    if key != "data" {
        return refuse(format!("world.{key} cannot be assigned to; share state in world.data"));
    }
    api.runtime.caller.must_write("assigning to world.data")?;
    if value.as_table().is_none_or(Table::has_metatable) {
        return mismatch("world.data", "a plain table", &value);
    }
    api.state.borrow_mut().root.data = Some(api.runtime.vm.lua.create_registry_value(value)?);
    Ok(())
}

fn remove_field(api: &Api, name: Value) -> mlua::Result<()> {
    api.runtime.caller.must_write("world.remove_field")?;
    let name = values::name(&name, "the argument of world.remove_field")?;
    let mut state = api.state.borrow_mut();
    state.root.detach(|script| {
        let alias = script.binding.reference.alias.as_deref();
        script.role == Role::Field && alias.unwrap_or(script.name()) == name
    });
    state.invalidate_lists();
    Ok(())
}

fn use_track(api: &Api, name: Value) -> mlua::Result<()> {
    api.runtime.caller.must_write("world.use_track")?;
    meter::spend(TRACK_COST);
    let name = values::name(&name, "the argument of world.use_track")?;
    if api.state.borrow().deferred.is_some() {
        return refuse("the track cannot change while bodies are moving; do it in tick");
    }
    // A track chosen on the command line wins.
    if api.state.borrow().chosen_track().is_some() {
        return Ok(());
    }
    circuit::find(api, &name).or_else(refuse)?;
    circuit::use_track(api, &name).map_err(mlua::Error::external)
}

/// Only the first reason is kept.
fn finish(api: &Api, reason: Value) -> mlua::Result<()> {
    api.runtime.caller.must_write("world.finish")?;
    let reason = match reason {
        Value::Nil => "finished".to_owned(),
        given => values::name(&given, "the reason for world.finish")?,
    };
    api.state.borrow_mut().status.finished.get_or_insert(reason);
    Ok(())
}

fn pause(api: &Api, mut given: MultiValue) -> mlua::Result<()> {
    api.runtime.caller.must_write("world.pause")?;
    let on = given.pop_front().unwrap_or(Value::Boolean(true));
    NoMore::check(&given)?;
    let Value::Boolean(on) = on else {
        return mismatch("the argument of world.pause", "true or false", &on);
    };
    api.state.borrow_mut().status.paused = on;
    Ok(())
}

fn quit(api: &Api, _: NoMore) -> mlua::Result<()> {
    api.runtime.caller.must_write("world.quit")?;
    api.state.borrow_mut().status.quitting = true;
    Ok(())
}

fn edit(api: &Api, level: Value) -> mlua::Result<()> {
    api.runtime.caller.must_write("world.edit")?;
    meter::spend(PARAM_COST);
    api.code.log.note(Note::Edit(values::name(&level, "the argument of world.edit")?));
    Ok(())
}

fn list(api: &Api, folder: Value) -> mlua::Result<Vec<String>> {
    api.runtime.caller.must_read("world.list")?;
    let (folder, sources) =
        (values::name(&folder, "the argument of world.list")?, api.code.sources());
    meter::spend(sources.iter().count());
    Ok(sources.names(&folder).map(str::to_owned).collect())
}

fn set(api: &Api, (name, value): (Value, Value)) -> mlua::Result<()> {
    api.runtime.caller.must_write("world.set")?;
    meter::spend(PARAM_COST);
    let name = values::name(&name, "the name for world.set")?;
    let value = (!value.is_nil()).then(|| values::param(&value, &name)).transpose()?;
    api.code.set_param(&name, value.as_ref(), ParamSpec::convert).map(drop).or_else(refuse)
}

fn get(api: &Api, name: Value) -> mlua::Result<Value> {
    api.runtime.caller.must_read("world.get")?;
    meter::spend(PARAM_COST);
    let value =
        api.code.param_value(&values::name(&name, "the name for world.get")?).or_else(refuse)?;
    values::param_value(&api.runtime.vm.lua, &value)
}
