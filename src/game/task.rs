//! A game as a task to be learnt: what the task declares, its episodes, and what its agents sense.

use super::Game;
use crate::message::{Event, Fault};
use crate::script::dispatch::task;
use crate::script::inspect;
use crate::source::ScriptKind;
use serde_json::Value;

impl Game {
    /// The table that the task's file returns.
    pub fn describe_task(&self, name: &str) -> Result<Value, Fault> {
        let module = self.code.loader.load_path(&ScriptKind::Task.path(name))?;
        let mut hooks = ["act", "observe", "reward"].into_iter();
        match hooks.find(|hook| !module.info.hooks.contains(hook)) {
            Some(hook) => Err(module.bundle.fault(u32::MAX, format!("a task needs '{hook}'"))),
            None => Ok(inspect::value_json(&self.hooks.runtime, &module.value)),
        }
    }

    /// Starts the first scene again, as a new game with `seed` would.
    pub fn start_episode(&mut self, name: &str, seed: u64) -> Result<(), String> {
        let mut state = self.state.borrow_mut();
        (state.status.options.seed, state.carried.storage) = (seed, None);
        let scene = state.status.options.scene.clone();
        drop(state);
        self.code.log.summary.take();
        self.choose_scene(&scene)?;
        self.apply(&Event::Act { task: name.to_owned(), actions: Vec::new(), is_choice: false });
        Ok(())
    }

    pub(super) fn act(&self, name: &str, actions: &[Vec<f64>], is_choice: bool) {
        self.hooks.begin_epoch();
        if let Some(attached) = task::attached(&self.hooks, Some(name)) {
            task::act(&self.hooks, &attached, actions, is_choice);
        }
    }

    /// Adds each agent's reward to `row`, and then what each observes. These hooks may write to `self`,
    /// so a recording must have `Event::Sense` here.
    pub fn sense(&self, row: &mut Vec<f64>) {
        self.hooks.begin_epoch();
        self.hooks.guard_shared_data();
        if let Some(attached) = task::attached(&self.hooks, None) {
            task::sense(&self.hooks, &attached, row);
        }
    }
}
