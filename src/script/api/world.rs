//! The `world` table.

use super::values::{self, mismatch};
use super::{api_table, data_of, define, indexed, members, no_such_key, query, refuse, spawn};
use crate::script::Host;
use crate::script::state::Role;
use crate::script::vm::{Scalar, meter};
use crate::source::ParamSpec;
use mlua::{IntoLua, Table, Value};

/// In steps: finding a parameter by name, and laying a track.
const PARAM_COST: usize = 1_000;
const TRACK_COST: usize = 200_000;

/// Its members that are not functions.
pub const VALUES: [&str; 7] = ["time", "tick", "dt", "scene", "finished", "data", "track"];

pub fn table(host: &Host) -> mlua::Result<Table> {
    let world = host.vm.lua.create_table()?;
    define(host, &world, "spawn", spawn::spawn)?;
    define(host, &world, "add_wall", spawn::add_wall)?;
    define(host, &world, "add_pad", spawn::add_pad)?;
    for (name, role) in [("add_field", Role::Field), ("add_rule", Role::Rule)] {
        let what = format!("world.{name}");
        define(host, &world, name, move |host, given: Value| {
            spawn::add_script(host, &what, role, &given)
        })?;
    }
    define(host, &world, "remove_field", remove_field)?;
    define(host, &world, "use_track", use_track)?;
    define(host, &world, "finish", finish)?;
    define(host, &world, "set", set)?;
    define(host, &world, "get", get)?;
    query::install(host, &world)?;

    let meta = indexed(host, |host, _, key| quick(host, key), read)?;
    define(host, &meta, "__newindex", write)?;
    api_table("world", world, meta)
}

fn quick(host: &Host, key: &[u8]) -> Scalar {
    let facts = host.facts();
    match key {
        b"time" => Scalar::Number(facts.time()),
        b"tick" => Scalar::Number(facts.tick as f64),
        b"dt" => Scalar::Number(facts.dt()),
        _ => Scalar::Nil,
    }
}

fn read(host: &Host, world: &Value, key: &str) -> mlua::Result<Value> {
    if !VALUES.contains(&key) {
        return no_such_key("world", key, members(host, world));
    }
    host.caller.must_read("reading the world")?;
    let lua = &host.vm.lua;
    match key {
        "data" => data_of(host, None),
        "track" => host.stage.borrow().circuit.as_ref().map(|c| c.table.clone()).into_lua(lua),
        "scene" => host.facts().scene.as_str().into_lua(lua),
        _ => host.facts().finished.as_deref().into_lua(lua),
    }
}

fn write(host: &Host, (_, key, value): (Value, String, Value)) -> mlua::Result<()> {
    if key != "data" {
        return refuse(format!("world.{key} cannot be assigned to; share state in world.data"));
    }
    host.caller.must_write("assigning to world.data")?;
    if value.as_table().is_none_or(Table::has_metatable) {
        return mismatch("world.data", "a plain table", &value);
    }
    host.stage.borrow_mut().root.data = Some(host.vm.lua.create_registry_value(value)?);
    Ok(())
}

fn remove_field(host: &Host, name: Value) -> mlua::Result<()> {
    host.caller.must_write("world.remove_field")?;
    let name = values::name(&name, "the argument of world.remove_field")?;
    let mut stage = host.stage.borrow_mut();
    stage.root.detach(|script| {
        let alias = script.binding.reference.alias.as_deref();
        script.role == Role::Field && alias.unwrap_or(script.name()) == name
    });
    stage.cast_changed();
    Ok(())
}

fn use_track(host: &Host, name: Value) -> mlua::Result<()> {
    host.caller.must_write("world.use_track")?;
    meter::spend(TRACK_COST);
    let name = values::name(&name, "the argument of world.use_track")?;
    if host.stage.borrow().step.is_some() {
        return refuse("the track cannot change while bodies are moving; do it in tick");
    }
    // The player's choice stands.
    if host.facts().own_recipe().is_some_and(|recipe| recipe.track.is_some()) {
        return Ok(());
    }
    host.track_source(&name).or_else(refuse)?;
    host.lay_track(&name).map_err(mlua::Error::external)
}

/// The first reason stands.
fn finish(host: &Host, reason: Value) -> mlua::Result<()> {
    host.caller.must_write("world.finish")?;
    let reason = match reason {
        Value::Nil => "finished".to_owned(),
        given => values::name(&given, "the reason for world.finish")?,
    };
    host.stage.borrow_mut().facts.finished.get_or_insert(reason);
    Ok(())
}

fn set(host: &Host, (name, value): (Value, Value)) -> mlua::Result<()> {
    host.caller.must_write("world.set")?;
    meter::spend(PARAM_COST);
    let name = values::name(&name, "the name for world.set")?;
    let value = (!value.is_nil()).then(|| values::param(&value, &name)).transpose()?;
    host.set_param(&name, value.as_ref(), ParamSpec::convert).map(drop).or_else(refuse)
}

fn get(host: &Host, name: Value) -> mlua::Result<Value> {
    host.caller.must_read("world.get")?;
    meter::spend(PARAM_COST);
    let value =
        host.param_value(&values::name(&name, "the name for world.get")?).or_else(refuse)?;
    values::param_value(&host.vm.lua, &value)
}
