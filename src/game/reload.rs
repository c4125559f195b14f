//! Swapping code and keeping state.

use super::Game;
use crate::message::Note;
use crate::script::api::{circuit, map};
use crate::script::dispatch;
use crate::source::{Change, Sources, level_name};
use std::collections::BTreeSet;

impl Game {
    /// A reload is announced once its code has run. A stopped game will not tick, so it announces
    /// at once.
    pub(super) fn announce_reload_if_stopped(&self) {
        if !self.can_tick() {
            self.code.log.announce_reload();
        }
    }

    /// Takes in files that changed together. A version that does not load leaves the last one running.
    pub(super) fn reload(&self, changes: &[Change]) {
        self.hooks.begin_epoch();
        // What the old code has stored must not be blamed on the new.
        dispatch::audit(&self.hooks);
        let before = self.sources();
        changes.iter().for_each(|change| self.code.loader.sources.borrow_mut().apply(change));
        let sources = self.sources();
        let content = |files: &Sources, path: &str| files.get(path).map(|s| s.content.clone());
        let mut saved: Vec<String> = changes.iter().map(|change| change.path.clone()).collect();
        saved.retain(|path| content(&before, path) != content(&sources, path));
        // A script may have failed for want of a file that has now come, or over a level's mistake.
        let is_level = |path: &str| level_name(path).is_some();
        let arrivals = saved.iter().any(|path| before.get(path).is_none() || is_level(path));

        let state = self.state.borrow();
        let started = state.status.started;
        if !saved.is_empty() {
            // Only a save of its own file mends the track.
            let track = state.circuit.as_ref().map(|circuit| circuit.source.path.clone());
            let unmended = track.filter(|path| !saved.contains(path));
            self.code
                .unowned_faults
                .borrow_mut()
                .retain(|fault| Some(&fault.file) == unmended.as_ref());
        }
        drop(state);
        let known_faults = self.faults();
        if started {
            self.hooks.checked(self.attach_auto_rules());
        }
        self.code.drop_deleted(&sources);
        let scene_path = self.state.borrow().status.scene_path();
        let scene = self.code.get(&scene_path).map(|script| (script.latest.get(), script));
        let (changed, broken) = self.code.load_changed_scripts(arrivals);
        self.state.borrow_mut().scene_changed |= scene.is_some_and(|(version, script)| {
            script.latest.get() != version && script.load_fault.borrow().is_none()
        });
        self.state.borrow_mut().scene_changed |= changed.iter().any(|file| is_level(&file.path));
        if saved.is_empty() {
            // Only a file that another wraps has changed.
            saved.extend(changed.iter().map(|script| script.path.clone()));
        }
        if started {
            circuit::reload(&self.api);
            map::reload(&self.api);
            dispatch::resume(&self.hooks, &changed, true);
        } else {
            dispatch::relink(&self.hooks);
            let scene = self.state.borrow().status.scene.clone();
            self.restart(&scene).unwrap_or_else(|why| self.code.log.note(Note::Refused(why)));
        }

        let no_new_faults = self.faults().iter().all(|fault| known_faults.contains(fault));
        if !saved.is_empty() && !broken && no_new_faults {
            self.code.log.summary.borrow_mut().reloads += 1;
            let modules = changed.iter().filter_map(|script| script.module());
            let mut affected = BTreeSet::from_iter(saved.iter().cloned());
            modules.for_each(|m| affected.extend(m.bundle.files.iter().map(|f| f.path.clone())));
            self.code.log.hold_reload(saved, affected);
            self.announce_reload_if_stopped();
        }
        self.code.loader.prune(&dispatch::versions_in_use(&self.hooks));
        self.hooks.runtime.vm.release_dropped();
    }
}
