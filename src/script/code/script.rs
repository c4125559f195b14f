//! One script in use: its present version, its last good one, and its faults.

use super::binding::Binding;
use super::module::Module;
use crate::message::Fault;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use std::time::Duration;

/// One script in use.
#[derive(Default)]
pub struct Script {
    pub path: String,
    /// The latest version that loaded.
    pub current: RefCell<Option<Rc<Module>>>,
    /// The version for attachments in which the current one has failed.
    pub fallback: RefCell<Option<Rc<Module>>>,
    /// The fingerprint of the latest version, whether it loaded or not.
    pub latest: Cell<u64>,
    /// Why the latest version did not load.
    pub load_fault: RefCell<Option<Fault>>,
    /// What has gone wrong in calls since the last good save.
    pub faults: RefCell<Vec<Fault>>,
    /// Whether the current version has been called without a fault.
    pub proven: Cell<bool>,
    /// How many attachments have run it out of budget or memory.
    pub overspends: Cell<u32>,
    /// The ways in which it is attached, by the text of their references.
    pub bindings: RefCell<BTreeMap<String, Weak<Binding>>>,
    /// The versions whose `draw` has failed. Snapshots hold neither this nor the cost.
    pub draw_faults: RefCell<Vec<(u64, Fault)>>,
    pub cost: Cell<Cost>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    pub calls: u64,
    pub steps: u64,
    pub time: Duration,
}

/// What one script has cost since the profile was last taken.
#[derive(Clone, Debug)]
pub struct ScriptCost {
    pub path: String,
    pub calls: u64,
    /// In the unit of the budget.
    pub steps: u64,
    pub time: Duration,
}

impl Script {
    pub fn module(&self) -> Option<Rc<Module>> {
        self.current.borrow().clone()
    }

    pub fn bindings(&self) -> Vec<Rc<Binding>> {
        let mut bindings = self.bindings.borrow_mut();
        bindings.retain(|_, binding| binding.strong_count() > 0);
        bindings.values().filter_map(Weak::upgrade).collect()
    }

    /// Makes `module` current. The one that it succeeds becomes the fallback if it was good.
    pub fn promote(&self, module: Rc<Module>) {
        let old = self.current.replace(Some(module));
        let trusted = self.proven.take() || self.fallback.borrow().is_none();
        if trusted && self.faults.borrow().is_empty() {
            self.fallback.replace(old);
        }
        self.clear_faults();
    }

    /// Forgets the faults of its calls.
    pub fn clear_faults(&self) {
        self.faults.take();
        self.draw_faults.take();
        self.overspends.take();
    }

    /// Adds to its cost.
    pub fn charge(&self, calls: u64, steps: i64, time: Duration) {
        self.cost.update(|cost| Cost {
            calls: cost.calls + calls,
            steps: cost.steps + steps.unsigned_abs(),
            time: cost.time + time,
        });
    }

    pub fn standing_faults(&self) -> Vec<Fault> {
        let mut faults: Vec<Fault> = self.load_fault.borrow().iter().cloned().collect();
        faults.extend(self.faults.borrow().iter().cloned());
        faults.extend(self.draw_faults.borrow().iter().map(|(_, fault)| fault.clone()));
        faults
    }
}
