//! Showing what scripts have stored, without changing it.

use super::code::{Health, Loader};
use super::runtime::Runtime;
use super::show;
use super::state::State;
use super::store::Allowed;
use crate::data::Heap;
use crate::message::Fault;
use crate::physics::BodyId;
use mlua::RegistryKey;
use serde_json::Value as Json;

const MOST_TIMERS: usize = 10;

/// What scripts hold about one body, as readable Lua.
#[derive(Clone, Debug, Default)]
pub struct Inspection {
    pub data: String,
    /// Each script's path, with a note if it is not running its latest version, and its `self`
    /// and timers.
    pub scripts: Vec<(String, String)>,
}

pub fn body(runtime: &Runtime, state: &State, id: BodyId) -> Option<Inspection> {
    let (_, entity) = state.body(id)?;
    let text = |key: Option<&RegistryKey>| {
        let value = key.and_then(|key| runtime.vm.lua.registry_value(key).ok());
        value.map_or_else(|| "{}".to_owned(), |value| show::in_lines(runtime, state, &value))
    };
    let scripts = entity.scripts().iter().map(|script| {
        let note = match script.health.get() {
            _ if script.version().is_none() => " (switched off)",
            Health::Fallback => " (last good version)",
            _ => "",
        };
        let mut shown = text(script.self_table.get());
        for timer in state.timers.of(script).take(MOST_TIMERS) {
            let wait = (timer.schedule.due() - state.status.time()).max(0.0);
            shown += &format!("\n{} in {wait:.2} s", timer.function);
        }
        (format!("{}{note}", script.binding.script.path), shown)
    });
    Some(Inspection { data: text(entity.data.as_ref()), scripts: scripts.collect() })
}

/// `world.data`, or with an index the `data` of that body.
pub fn data_json(runtime: &Runtime, state: &State, body: Option<usize>) -> Json {
    let data = body.map_or(&state.root, |index| &state.bodies[index]).data.as_ref();
    let read = |data| {
        let mut capture = runtime.capture(state.track_table())?;
        let root = capture.root(data)?;
        mlua::Result::Ok(capture.heap()?.to_json(root))
    };
    data.and_then(|data| read(data).ok()).unwrap_or_else(|| Json::Object(Default::default()))
}

/// The table that the file at `path` returns, as the first of these. It must be plain data.
pub fn returned_data(loader: &Loader, path: &str) -> Result<Heap, Fault> {
    let (module, runtime) = (loader.load_path(path)?, &loader.runtime);
    let read = || {
        let mut capture = runtime.capture(None)?.allowing(Allowed::PlainData);
        capture.root(&runtime.vm.lua.create_registry_value(&module.value)?)?;
        let heap = capture.heap()?;
        let flaw = capture.flaws.first().map(|flaw| (capture.path_to(flaw), &flaw.what));
        let why = flaw.map(|(place, what)| format!("{} holds {what}", place.trim_matches('.')));
        mlua::Result::Ok(why.map_or(Ok(heap), Err))
    };
    let heap = read().unwrap_or_else(|error| Err(error.to_string()));
    heap.map_err(|why| module.bundle.fault_near("return", why))
}
