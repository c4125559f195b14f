//! Showing what scripts have stored, without changing it.

use super::code::{Health, Loader};
use super::runtime::Runtime;
use super::show;
use super::state::State;
use super::store::{Allowed, plain_data, report_data};
use super::vm::Item;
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
            shown += &match timer.function.as_str() {
                _ if !wait.is_finite() => "\na prediction".to_owned(),
                "" => format!("\na function in {wait:.2} s"),
                name => format!("\n{name} in {wait:.2} s"),
            };
        }
        (format!("{}{note}", script.binding.script.path), shown)
    });
    Some(Inspection { data: text(entity.data.as_ref()), scripts: scripts.collect() })
}

/// `world.data`, or with an index the `data` of that body.
pub fn data_json(runtime: &Runtime, state: &State, body: Option<usize>) -> Json {
    let data = body.map_or(&state.root, |index| &state.bodies[index]).data.as_ref();
    let paused = runtime.vm.paused();
    let data = data.and_then(|data| paused.at(data));
    let json = data.map(|data| report_data(data, &runtime.definitions).to_json(0));
    json.unwrap_or_else(|| Json::Object(Default::default()))
}

/// As [`data_json`], for any table.
pub fn value_json(runtime: &Runtime, value: &mlua::Value) -> Json {
    let paused = runtime.vm.paused();
    let table = paused.of(value).ok().and_then(|value| value.object());
    table.map(|table| report_data(table, &runtime.definitions).to_json(0)).unwrap_or_default()
}

/// The plain data in `storage`, which is empty if that is.
pub fn storage(runtime: &Runtime, state: &State) -> Heap {
    let paused = runtime.vm.paused();
    let storage = state.carried.storage.as_ref().and_then(|storage| paused.at(storage));
    let storage = storage.filter(|storage| storage.entries().next().is_some());
    storage.map(|storage| plain_data(storage, Allowed::Nothing).0).unwrap_or_default()
}

/// The table that the file at `path` returns, which must be plain data.
pub fn returned_data(loader: &Loader, path: &str) -> Result<Heap, Fault> {
    let module = loader.load_path(path)?;
    let paused = loader.runtime.vm.paused();
    let table =
        paused.of(&module.value).ok().and_then(Item::object).filter(|_| module.value.is_table());
    let why = match table.map(|table| plain_data(table, Allowed::Nothing)) {
        Some((heap, None)) => return Ok(heap),
        Some((_, Some(complaint))) => complaint.trim_start_matches('.').to_owned(),
        None => "this must return a table".to_owned(),
    };
    Err(module.bundle.fault_near("return", why))
}
