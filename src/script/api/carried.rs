//! What outlives a scene: `world.load` and `storage`.

use super::context::{Api, shared_table};
use crate::script::store::{Allowed, Walk};
use crate::script::values::{self, mismatch, refuse};
use crate::script::vm::{Writer, meter};
use crate::text::suggest;
use mlua::Value;

/// In steps: copying an object, beyond one for each entry.
const OBJECT_COST: usize = 4;

/// Only a tick's first call counts.
pub fn load(api: &Api, (scene, data): (Value, Value)) -> mlua::Result<()> {
    api.runtime.caller.must_write("world.load")?;
    let scene = values::name(&scene, "the scene for world.load")?;
    let sources = api.code.sources();
    if sources.scene(&scene).is_none() {
        let hint = suggest(&scene, sources.scene_names());
        return refuse(format!("there is no scene called '{scene}'{hint}"));
    }
    let lua = &api.runtime.vm.lua;
    let data = match data {
        Value::Nil => lua.create_table()?,
        Value::Table(table) => table,
        other => return mismatch("the data for world.load", "a table", &other),
    };
    let paused = api.runtime.vm.paused();
    let root = paused.of(data)?.object();
    let walk =
        Walk::new(root, |held| Some(held) == root || !api.runtime.definitions.is_named(held));
    meter::spend(walk.entered().map(|(_, held)| OBJECT_COST + held.entries().count()).sum());
    if let Some(complaint) = Allowed::Code.flaws(&walk).map(|flaw| flaw.complaint).min() {
        return refuse(format!("world.load: data{complaint}"));
    }
    let copy = api.runtime.copy(&paused, root)?;
    api.state.borrow_mut().carried.next.get_or_insert((scene, copy));
    Ok(())
}

/// The global `storage`.
pub fn storage(api: &Api) -> mlua::Result<Value> {
    api.runtime.caller.must_read("storage")?;
    // Luau asks for globals as it compiles, and would keep this one through a rewind.
    api.runtime.caller.must(api.runtime.vm.writer() != Writer::Loading, "storage")?;
    shared_table(api, &mut api.state.borrow_mut().carried.storage)
}
