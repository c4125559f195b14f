//! The scripts in use: the present version of each, its last good one, and its faults.

use super::{Bundle, Module};
use crate::message::Fault;
use crate::script::Host;
use crate::script::state::Binding;
use crate::source::{ScriptKind, Sources};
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
    /// The version for attachments to which the current one has given trouble.
    pub fallback: RefCell<Option<Rc<Module>>>,
    /// The fingerprint of the latest version, whether it loaded or not.
    pub latest: Cell<u64>,
    /// Why the latest version did not load.
    pub load_fault: RefCell<Option<Fault>>,
    /// What has gone wrong in calls since the last good save.
    pub faults: RefCell<Vec<Fault>>,
    /// Whether the current version has come through a call.
    pub proven: Cell<bool>,
    /// How many attachments have run it out of budget or memory.
    pub overspends: Cell<u32>,
    /// The ways in which it is attached, by the text of their references.
    pub bindings: RefCell<BTreeMap<String, Weak<Binding>>>,
    /// The versions whose `draw` has failed. No part of the game's state, nor is the cost.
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
        self.pardon();
    }

    /// Forgets the faults of its calls.
    pub fn pardon(&self) {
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

/// The scripts in use, by path.
#[derive(Default)]
pub struct Library {
    pub in_use: RefCell<BTreeMap<String, Rc<Script>>>,
    /// While a scene is set up, those of the scene before: they may have good versions of files
    /// that are broken now.
    pub retired: RefCell<BTreeMap<String, Rc<Script>>>,
}

impl Library {
    pub fn get(&self, path: &str) -> Option<Rc<Script>> {
        self.in_use.borrow().get(path).cloned()
    }

    pub fn scripts(&self) -> Vec<Rc<Script>> {
        self.in_use.borrow().values().cloned().collect()
    }

    /// The scene first, then the rules, and so on.
    pub fn scripts_by_kind(&self) -> Vec<Rc<Script>> {
        let mut scripts = self.scripts();
        scripts.sort_by_key(|script| ScriptKind::split(&script.path).map(|(kind, _)| kind));
        scripts
    }

    /// Sets every script aside, for a new scene to take up those that it uses.
    pub fn retire(&self) {
        let scripts = self.in_use.take();
        for script in scripts.values() {
            script.pardon();
            script.bindings.take();
        }
        self.retired.replace(scripts);
    }

    /// Forgets the scripts whose files are gone, unless something still runs them.
    pub fn drop_deleted(&self, sources: &Sources) {
        let mut scripts = self.in_use.borrow_mut();
        scripts.retain(|path, script| sources.get(path).is_some() || !script.bindings().is_empty());
    }
}

impl Host {
    /// Puts the script at `path` to use. If it is broken, it does nothing until it is mended.
    pub(in crate::script) fn script(&self, path: &str) -> Rc<Script> {
        if let Some(script) = self.library.get(path) {
            return script;
        }
        let retired = self.library.retired.borrow_mut().remove(path);
        let script = retired.unwrap_or_else(|| {
            let script = Script { path: path.to_owned(), ..Script::default() };
            if let Some(module) = self.load_latest(&script) {
                script.promote(module);
            }
            Rc::new(script)
        });
        self.library.in_use.borrow_mut().insert(path.to_owned(), script.clone());
        script
    }

    /// The script's file as it now is, if that is a new version and it loads.
    pub(in crate::script) fn load_latest(&self, script: &Script) -> Option<Rc<Module>> {
        let bundle = Bundle::gather(&self.sources(), &script.path, 0);
        if script.latest.replace(bundle.fingerprint) == bundle.fingerprint {
            return None;
        }
        let loaded = self.load(&bundle).map_err(|fault| self.report(fault));
        script.load_fault.replace(loaded.as_ref().err().cloned());
        loaded.ok()
    }

    /// Runs the file of `module` again, which lets go of whatever its file-level locals hold.
    pub(in crate::script) fn reload_unchanged(&self, script: &Script, module: &Rc<Module>) {
        self.loader.forget(&module.bundle);
        let Ok(fresh) = self.load(&module.bundle) else { return };
        for version in [&script.current, &script.fallback] {
            if version.borrow().as_ref().is_some_and(|old| Rc::ptr_eq(old, module)) {
                version.replace(Some(fresh.clone()));
            }
        }
        let live = self.live_values();
        for binding in script.bindings() {
            self.checked(binding.refresh(self, &live));
        }
    }

    /// Timing each call has a cost of its own, so it is off until asked for.
    pub fn set_profiling(&self, on: bool) {
        self.profiling.set(on);
    }

    /// What each script has cost since the last call, while profiling was on.
    pub fn take_profile(&self) -> Vec<ScriptCost> {
        let costs = self.library.scripts().into_iter().map(|script| {
            let Cost { calls, steps, time } = script.cost.take();
            ScriptCost { path: script.path.clone(), calls, steps, time }
        });
        costs.collect()
    }
}
