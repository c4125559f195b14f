//! Looking at a game without changing it.

use super::state::{Facts, Health, Stage};
use super::store::Capture;
use super::{Host, ScriptInfo, show};
use crate::draw::Look;
use crate::message::Fault;
use crate::physics::{BodyId, World};
use crate::track::Track;
use mlua::RegistryKey;
use serde_json::Value as Json;
use std::cell::Ref;
use std::sync::Arc;

/// The world between two ticks. It must be dropped before the game is asked to do anything.
pub struct WorldView<'a>(Ref<'a, Stage>);

impl WorldView<'_> {
    pub fn world(&self) -> &World {
        &self.0.world
    }

    /// Bodies, pads and walls are given by their indices in the world.
    pub fn body_look(&self, index: usize) -> &Look {
        &self.0.rigs[index].look
    }

    pub fn has_controller(&self, index: usize) -> bool {
        self.0.rigs[index].driven()
    }

    pub fn pad_look(&self, index: usize) -> &Look {
        &self.0.pad_rigs[index].look
    }

    pub fn wall_look(&self, index: usize) -> Option<&Look> {
        self.0.wall_rigs.get(&index).map(|rig| &rig.look)
    }

    pub fn track(&self) -> Option<&Arc<Track>> {
        self.0.circuit.as_ref().map(|circuit| &circuit.track)
    }

    /// The indices of the walls that are the track's.
    pub fn track_walls(&self) -> std::ops::Range<usize> {
        self.0.circuit.as_ref().map_or(0..0, |circuit| circuit.walls.clone())
    }
}

/// What scripts hold about one body, as readable Lua.
#[derive(Clone, Debug, Default)]
pub struct Inspection {
    pub data: String,
    /// Each script's path, with a note if it is not running its latest version, and its `self`.
    pub scripts: Vec<(String, String)>,
}

impl Host {
    pub fn view(&self) -> WorldView<'_> {
        WorldView(self.stage.borrow())
    }

    pub fn facts(&self) -> Ref<'_, Facts> {
        Ref::map(self.stage.borrow(), |stage| &stage.facts)
    }

    /// Whether the scene's file has been saved since its `setup` ran.
    pub fn scene_changed(&self) -> bool {
        self.stage.borrow().scene_changed
    }

    /// How many objects Lua holds, once it has dropped all that it can. Its bytes are no measure:
    /// they come in pages, and which stay in use depends on the clock that paces the collector.
    #[cfg(test)]
    pub fn lua_objects(&self) -> usize {
        let lua = &self.vm.lua;
        lua.expire_registry_values();
        (0..2).for_each(|_| lua.gc_collect().unwrap());
        lua.heap_dump().unwrap().size_by_type(None).values().map(|(count, _)| count).sum()
    }

    pub fn inspect(&self, id: BodyId) -> Option<Inspection> {
        let stage = self.stage.borrow();
        let (_, rig) = stage.body(id)?;
        let text = |key: Option<&RegistryKey>| {
            let value = key.and_then(|key| self.vm.lua.registry_value(key).ok());
            value.map_or_else(|| "{}".to_owned(), |value| show::in_lines(self, &value))
        };
        let scripts = rig.scripts().iter().map(|script| {
            let note = match script.health.get() {
                _ if script.view().is_none() => " (switched off)",
                Health::Fallback => " (last good version)",
                _ => "",
            };
            (format!("{}{note}", script.binding.script.path), text(script.state.get()))
        });
        Some(Inspection { data: text(rig.data.as_ref()), scripts: scripts.collect() })
    }

    /// `world.data`, or with an index the `data` of that body.
    pub fn data_json(&self, body: Option<usize>) -> Json {
        let stage = self.stage.borrow();
        let data = body.map_or(&stage.root, |index| &stage.rigs[index]).data.as_ref();
        let read = |data| {
            let mut capture = Capture::new(self)?;
            let root = capture.root(data)?;
            mlua::Result::Ok(capture.heap()?.to_json(root))
        };
        data.and_then(|data| read(data).ok()).unwrap_or_else(|| Json::Object(Default::default()))
    }

    /// The rows of the key list that the scripts in use give, the scene's first.
    pub fn keys(&self) -> Vec<(String, String)> {
        let mut scripts = self.library.scripts_by_kind();
        scripts.retain(|script| !script.bindings().is_empty());
        let modules = scripts.iter().filter_map(|script| script.module());
        let mut rows = Vec::new();
        for row in modules.flat_map(|module| module.info.keys.clone()) {
            if !rows.contains(&row) {
                rows.push(row);
            }
        }
        rows
    }

    /// Loads the script at `path`, without putting it to use.
    pub fn script_info(&self, path: &str) -> Result<ScriptInfo, Fault> {
        Ok(self.load_path(path)?.info.clone())
    }
}
