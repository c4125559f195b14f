//! `world.add_level`: giving each thing in a level file to the function that makes its kind.

use super::context::Api;
use super::{joint_spec, pad, spawn, wall};
use crate::message::Fault;
use crate::script::code::level::{LISTS, fault_in};
use crate::script::runtime::Rights;
use crate::script::state::Role;
use crate::script::values::{self, mismatch, refuse};
use crate::script::vm::{Failure, Handle, meter};
use crate::source::{LEVELS, ScriptKind, level_path};
use crate::text::suggest;
use mlua::{Table, Value};
use std::collections::BTreeMap;

/// In steps, beyond those of the things themselves.
const LEVEL_COST: usize = 1_000;
/// The keys at which a level has a body's name, and `world` takes its handle.
const NAMES_A_BODY: [(&str, &str); 3] = [("joints", "a"), ("joints", "b"), ("pads", "follow")];

/// The handles of a level's bodies, by name.
type Bodies = BTreeMap<String, Vec<Handle>>;

/// Gives lists of handles like the level's own, in which each is also found by its name.
pub fn add(api: &Api, name: Value) -> mlua::Result<Table> {
    api.runtime.caller.must_write("world.add_level")?;
    meter::spend(LEVEL_COST);
    build(api, &values::name(&name, "the argument of world.add_level")?)
}

/// Builds a level that no script has asked for. Says whether it could; if not, a fault stands.
pub fn add_alone(api: &Api, name: &str) -> mlua::Result<bool> {
    let _caller = api.runtime.enter(Rights::Write);
    let Err(error) = build(api, name) else { return Ok(true) };
    let fault = Box::<Failure>::from(error.clone()).cause.ok_or(error)?;
    api.code.report_unowned(fault);
    Ok(false)
}

/// The scene that the level `name` is played in, if it names one. Then it sets `world.data.level`.
pub fn hand_to_scene(api: &Api, name: &str) -> Result<Option<String>, Fault> {
    let Some(module) = api.code.script(&level_path(name)).module() else { return Ok(None) };
    let Some(scene) = &module.info.played_in else { return Ok(None) };
    let (sources, fault) = (api.code.sources(), |why| module.bundle.fault_near("scene", why));
    if sources.get(&ScriptKind::Scene.path(scene)).is_none() {
        let hint = suggest(scene, sources.names(ScriptKind::Scene.folder()));
        return Err(fault(format!("there is no scene called '{scene}'{hint}")));
    }
    let tell = |data| api.runtime.vm.lua.registry_value::<Table>(data)?.raw_set("level", name);
    let state = api.state.borrow();
    state.root.data.iter().try_for_each(tell).map_err(|error| fault(error.to_string()))?;
    Ok(Some(scene.clone()))
}

fn build(api: &Api, name: &str) -> mlua::Result<Table> {
    let (sources, path, lua) = (api.code.sources(), level_path(name), &api.runtime.vm.lua);
    if sources.get(&path).is_none() {
        let hint = suggest(name, sources.names(LEVELS));
        return refuse(format!("there is no level called '{name}'{hint}"));
    }
    // Like a script, a level that is in use keeps its last good version through a bad save.
    let script = api.code.script(&path);
    let broken = || mlua::Error::external(script.load_fault.borrow().clone().unwrap_or_default());
    let module = script.module().ok_or_else(broken)?;
    let level: Table = lua.unpack(module.value.clone())?;

    let (made, mut bodies) = (lua.create_table()?, Bodies::new());
    for &list in LISTS {
        let things = level.raw_get::<Option<Table>>(list)?;
        let (count, handles) = (things.as_ref().map_or(0, Table::raw_len), lua.create_table()?);
        for (place, thing) in (1..).zip(things.iter().flat_map(Table::sequence_values::<Value>)) {
            let thing = thing?;
            let handle = make(api, list, thing.clone(), &bodies).map_err(|error| {
                let cause = Box::<Failure>::from(error).message;
                mlua::Error::external(fault_in(&module.bundle, list, place, count, &cause))
            })?;
            let (Some(handle), Value::Table(spec)) = (handle, thing) else { continue };
            handles.raw_push(&handle)?;
            let Some(name) = spec.raw_get::<Option<mlua::LuaString>>("name")? else { continue };
            if handles.raw_get::<Value>(&name)?.is_nil() {
                handles.raw_set(&name, &handle)?;
            }
            if list == "bodies" {
                bodies.entry(name.to_string_lossy()).or_default().extend(Handle::of(&handle));
            }
        }
        if !matches!(list, "fields" | "rules") && (list != "maps" || count > 0) {
            made.raw_set(list, handles)?;
        }
    }
    Ok(made)
}

fn make(api: &Api, list: &str, thing: Value, bodies: &Bodies) -> mlua::Result<Option<Value>> {
    let thing = with_handles(api, list, thing, bodies)?;
    let handle = match list {
        "walls" => wall::add(api, thing)?,
        "bodies" => spawn::spawn(api, thing)?,
        "pads" => pad::add(api, thing)?,
        "joints" => joint_spec::add(api, thing)?,
        "maps" => return add_map(api, thing).map(Some),
        "fields" => return spawn::add_script(api, "add_field", Role::Field, &thing).map(|()| None),
        _ => return spawn::add_script(api, "add_rule", Role::Rule, &thing).map(|()| None),
    };
    Ok(Some(handle.value()))
}

/// A level has a map as its options, with its name first.
fn add_map(api: &Api, thing: Value) -> mlua::Result<Value> {
    let Value::Table(spec) = &thing else { return mismatch("a map", "{ \"NAME\", … }", &thing) };
    let options = api.runtime.vm.lua.create_table()?;
    spec.for_each(|key: Value, value: Value| options.raw_set(key, value))?;
    options.raw_set(1, Value::Nil)?;
    let world: Table = api.runtime.sandbox.globals.raw_get("world")?;
    world.get::<mlua::Function>("add_map")?.call((spec.raw_get::<Value>(1)?, options))
}

/// `thing`, with handles in place of the names of bodies.
fn with_handles(api: &Api, list: &str, mut thing: Value, bodies: &Bodies) -> mlua::Result<Value> {
    for (_, key) in NAMES_A_BODY.into_iter().filter(|(owner, _)| *owner == list) {
        let Value::Table(spec) = &thing else { break };
        let name = match spec.raw_get(key)? {
            Value::Nil | Value::Boolean(false) => continue,
            Value::String(name) => name.to_string_lossy(),
            other => return mismatch(key, "the name of one of the level's bodies", &other),
        };
        let body = match bodies.get(&name).map(Vec::as_slice) {
            Some(&[body]) => body,
            Some(all) => {
                let count = all.len();
                return refuse(format!("{count} bodies are called '{name}'; {key} must name one"));
            }
            None => {
                let hint = suggest(&name, bodies.keys());
                return refuse(format!("the level has no body called '{name}'{hint}"));
            }
        };
        let copy = api.runtime.vm.lua.create_table()?;
        spec.for_each(|key: Value, value: Value| copy.raw_set(key, value))?;
        copy.raw_set(key, body)?;
        thing = Value::Table(copy);
    }
    Ok(thing)
}
