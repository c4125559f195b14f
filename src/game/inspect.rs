//! Queries, drawing and profiling. None of them changes a game's state.

use super::Game;
use crate::data::Heap;
use crate::draw::{DrawContext, DrawList};
use crate::message::{Fault, Note, Signals};
use crate::physics::BodyId;
use crate::script::Bundle;
use crate::script::{
    Hook, Input, Inspection, ScriptCost, ScriptInfo, WorldView, console, dispatch, inspect,
};
use crate::source::{Param, ParamInfo, Sources};
use std::cell::Ref;
use std::collections::BTreeMap;
use std::sync::Arc;

impl Game {
    /// How many ticks have run since the player started a scene. It counts on through `world.load`.
    pub fn ticks(&self) -> u64 {
        self.api.status().all_ticks()
    }

    /// `world.tick`.
    pub fn scene_ticks(&self) -> u64 {
        self.api.status().tick
    }

    /// [`Self::ticks`] in seconds, paused ticks included. Time limits use this, since a script may
    /// pause for ever.
    pub fn elapsed(&self) -> f64 {
        self.ticks() as f64 / f64::from(self.api.status().options.hz)
    }

    /// As [`Self::elapsed`], without the ticks that a script paused.
    pub fn time(&self) -> f64 {
        let status = self.api.status();
        (status.earlier_ticks + status.tick) as f64 / f64::from(status.options.hz)
    }

    /// Whether `world.quit` has been called since the last tick began.
    pub fn is_quitting(&self) -> bool {
        self.api.status().quitting
    }

    /// Whether the scene or a rule has a `text` hook.
    pub fn takes_text(&self) -> bool {
        self.state.borrow().root.scripts().iter().any(|script| script.has(Hook::Text))
    }

    pub fn dt(&self) -> f64 {
        self.api.status().dt()
    }

    pub fn scene(&self) -> String {
        self.api.status().scene.clone()
    }

    /// Whether the scene's `setup` has run without a fault.
    pub fn started(&self) -> bool {
        self.api.status().started
    }

    /// The reason given to `world.finish`.
    pub fn finished(&self) -> Option<String> {
        self.api.status().finished.clone()
    }

    /// Whether the scene's file has been saved since its `setup` ran, so that a restart is in order.
    pub fn scene_changed(&self) -> bool {
        self.state.borrow().scene_changed
    }

    /// The bodies, walls and pads, and how they look.
    pub fn view(&self) -> WorldView<'_> {
        WorldView(self.state.borrow())
    }

    pub fn input(&self) -> Input {
        self.api.status().input.clone()
    }

    pub fn sources(&self) -> Sources {
        self.code.sources()
    }

    /// The parameters that have been set live, by full name.
    pub fn live_values(&self) -> BTreeMap<String, Param> {
        self.code.live.borrow().clone()
    }

    /// Whether the parameter that `name` means has been set live to `value`.
    pub fn has_live_value(&self, name: &str, value: &Param) -> bool {
        self.code.live_value(name).as_ref() == Some(value)
    }

    /// The declaration and the present value of the parameter `name`.
    pub fn param(&self, name: &str) -> Result<(crate::source::ParamSpec, Param), String> {
        Ok((self.code.param_spec(name)?, self.code.param_value(name)?))
    }

    /// Every parameter of the scripts in use.
    pub fn params(&self) -> Vec<ParamInfo> {
        self.code.params()
    }

    /// The faults that have not been mended.
    pub fn faults(&self) -> Vec<Fault> {
        self.code.faults()
    }

    /// The faults that have occurred, mended or not.
    pub fn errors(&self) -> Arc<Vec<Fault>> {
        self.code.log.summary.borrow().errors.clone()
    }

    /// The notes since this was last called.
    pub fn take_notes(&mut self) -> Vec<Note> {
        self.code.log.take_notes()
    }

    /// Whether a script ran out of budget or memory in the last tick or event. Just where that
    /// happens can differ between machines, so a recording keeps the outcome.
    pub fn hit_limit(&self) -> bool {
        self.code.log.hit_limit.get()
    }

    /// Runs the scripts' `draw` hooks.
    pub fn draw(&mut self, context: DrawContext) -> DrawList {
        let context = DrawContext { fraction: self.shown_fraction(context.fraction), ..context };
        self.tell_tap(|| super::Entry::Draw(Box::new(context)));
        let list = dispatch::draw(&self.hooks, &self.api, context);
        self.cameras.clone_from(&list.cameras);
        // A paused game must not wait for a tick to say that it has reloaded.
        self.code.log.announce_reload();
        list
    }

    /// The rows of the key list that scripts give: a key, and what it does.
    pub fn keys(&self) -> Vec<(String, String)> {
        self.code.keys()
    }

    /// The keys that scripts have taken from the host.
    pub fn claims(&self) -> Vec<String> {
        self.code.claims()
    }

    /// The plain data in `storage`; an empty table gives an empty heap.
    pub fn storage(&self) -> Heap {
        inspect::storage(&self.hooks.runtime, &self.state.borrow())
    }

    pub fn inspect(&self, body: BodyId) -> Option<Inspection> {
        inspect::body(&self.hooks.runtime, &self.state.borrow(), body)
    }

    /// The whole console lines that `line` might be the start of.
    pub fn complete(&self, line: &str) -> Vec<String> {
        console::complete(&self.api, line)
    }

    /// Timing each call has a cost of its own, so it is off until asked for.
    pub fn set_profiling(&mut self, on: bool) {
        if self.hooks.profiling.replace(on) != on {
            self.hooks.runtime.vm.set_sampling(on);
        }
    }

    /// The profiler's samples since this was last called: stacks, innermost first, with their
    /// counts.
    pub fn take_samples(
        &mut self,
    ) -> impl Iterator<Item = (Vec<crate::script::Frame>, u64)> + use<> {
        self.hooks.runtime.vm.take_samples().into_iter().filter(|(stack, _)| !stack.is_empty())
    }

    /// What each script has cost since this was last called.
    pub fn take_profile(&mut self) -> Vec<ScriptCost> {
        self.code.take_profile()
    }

    /// What scripts plotted in the last tick.
    pub fn signals(&self) -> Ref<'_, Signals> {
        self.api.signals.borrow()
    }

    /// The most steps that the controller of `body` has taken in a tick, if it has a `budget` or
    /// `memory` of its own.
    pub fn most_steps(&self, body: BodyId) -> Option<u64> {
        self.hooks.accounts.most_steps(body)
    }

    /// `world.data`.
    pub fn data_json(&self) -> serde_json::Value {
        inspect::data_json(&self.hooks.runtime, &self.state.borrow(), None)
    }

    /// Loads the script at `path`, without putting it to use.
    pub fn check_script(&self, path: &str) -> Result<ScriptInfo, Fault> {
        let loader = &self.code.loader;
        // A lib may build its parts' names from its own (`... .. '.part'`), so retry under its
        // dotted name.
        let dotted = |fault| {
            let name = path.trim_end_matches(".lua").trim_end_matches("/init").replace('/', ".");
            let bundle = loader.as_required(Bundle::gather(&loader.sources(), path, 0), &name);
            loader.load(&bundle).map_err(|_| fault)
        };
        Ok(loader.load_path(path).or_else(dotted)?.info.clone())
    }
}
