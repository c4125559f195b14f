//! What can be asked of a game without changing it.

use super::Game;
use crate::draw::{DrawContext, DrawList};
use crate::message::{Fault, Note};
use crate::physics::BodyId;
use crate::script::{Input, Inspection, ScriptCost, ScriptInfo, WorldView};
use crate::source::{Param, ParamInfo, Sources};
use std::collections::BTreeMap;
use std::sync::Arc;

impl Game {
    /// How many ticks have run since the scene started.
    pub fn ticks(&self) -> u64 {
        self.host.facts().tick
    }

    pub fn time(&self) -> f64 {
        self.host.facts().time()
    }

    pub fn dt(&self) -> f64 {
        self.host.facts().dt()
    }

    pub fn scene(&self) -> String {
        self.host.facts().scene.clone()
    }

    /// Whether the scene's `setup` has come through.
    pub fn started(&self) -> bool {
        self.host.facts().started
    }

    /// The reason given to `world.finish`.
    pub fn finished(&self) -> Option<String> {
        self.host.facts().finished.clone()
    }

    /// Whether the scene's file has been saved since its `setup` ran, so that a restart is in order.
    pub fn scene_changed(&self) -> bool {
        self.host.scene_changed()
    }

    /// The bodies, walls and pads, and how they look.
    pub fn view(&self) -> WorldView<'_> {
        self.host.view()
    }

    pub fn input(&self) -> Input {
        self.host.facts().input.clone()
    }

    pub fn sources(&self) -> Sources {
        self.host.sources()
    }

    /// The parameters that have been set live, by full name.
    pub fn live_values(&self) -> BTreeMap<String, Param> {
        self.host.live_values()
    }

    /// Every parameter of the scripts in use.
    pub fn params(&self) -> Vec<ParamInfo> {
        self.host.params()
    }

    /// The faults that have not been mended.
    pub fn faults(&self) -> Vec<Fault> {
        self.host.faults()
    }

    /// The faults that have occurred, mended or not.
    pub fn errors(&self) -> Arc<Vec<Fault>> {
        self.host.journal.log.borrow().errors.clone()
    }

    /// What the game has had to say since this was last called.
    pub fn take_notes(&mut self) -> Vec<Note> {
        self.host.journal.take_notes()
    }

    /// Whether a script ran out of budget or memory in the last tick or event. Just where that
    /// happens can differ between machines, so a recording keeps the outcome.
    pub fn hit_limit(&self) -> bool {
        self.host.journal.hit_limit.get()
    }

    /// Runs the scripts' `draw` hooks.
    pub fn draw(&mut self, context: DrawContext) -> DrawList {
        self.host.draw(context)
    }

    /// The rows of the key list that scripts give: a key, and what it does.
    pub fn keys(&self) -> Vec<(String, String)> {
        self.host.keys()
    }

    pub fn inspect(&self, body: BodyId) -> Option<Inspection> {
        self.host.inspect(body)
    }

    /// The whole console lines that `line` might be the start of.
    pub fn complete(&self, line: &str) -> Vec<String> {
        self.host.complete(line)
    }

    /// Timing each call has a cost of its own, so it is off until asked for.
    pub fn set_profiling(&mut self, on: bool) {
        self.host.set_profiling(on);
    }

    /// What each script has cost since this was last called.
    pub fn take_profile(&mut self) -> Vec<ScriptCost> {
        self.host.take_profile()
    }

    /// `world.data`.
    pub fn data_json(&self) -> serde_json::Value {
        self.host.data_json(None)
    }

    /// The scripts that have changed a file-level local since they loaded, and so cannot be rewound.
    pub fn stateful_scripts(&self) -> Vec<String> {
        self.host.stateful_scripts()
    }

    /// Loads the script at `path`, without putting it to use.
    pub fn check_script(&self, path: &str) -> Result<ScriptInfo, Fault> {
        self.host.script_info(path)
    }
}
