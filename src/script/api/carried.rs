//! What outlives a scene: `world.load` and `storage`.

use super::context::{Api, shared_table};
use crate::script::store::Allowed;
use crate::script::values::{self, mismatch, refuse};
use crate::script::vm::meter;
use crate::text::suggest;
use mlua::Value;

/// Copying this many bytes of data costs a step.
const BYTES_A_STEP: usize = 16;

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
    let mut capture = api.runtime.capture(None)?.allowing(Allowed::NoHandles);
    capture.root(&lua.create_registry_value(data)?)?;
    let heap = capture.heap()?;
    meter::spend(heap.weight() / BYTES_A_STEP);
    if let Some(flaw) = capture.flaws.first() {
        let path = capture.path_to(flaw);
        return refuse(format!("world.load: data{path} holds {}", flaw.what));
    }
    let copy = api.runtime.rebuild(&heap)?;
    api.state.borrow_mut().carried.next.get_or_insert((scene, copy));
    Ok(())
}

/// The global `storage`.
pub fn storage(api: &Api) -> mlua::Result<Value> {
    api.runtime.caller.must_read("storage")?;
    shared_table(api, &mut api.state.borrow_mut().carried.storage)
}
