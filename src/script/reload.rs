//! Swapping code and keeping state.

use super::Host;
use super::code::{Hook, Module, Script};
use super::state::{Attachment, Health};
use crate::message::Note;
use crate::source::{Change, Sources};
use mlua::{Table, Value};
use std::rc::Rc;

impl Host {
    /// Takes in files that changed together. A version that does not load leaves the last one running.
    pub fn reload(&self, changes: &[Change]) {
        self.begin_epoch();
        // What the old code has stored must not be blamed on the new.
        self.audit();
        let before = self.sources();
        changes.iter().for_each(|change| self.sources.borrow_mut().apply(change));
        let sources = self.sources();
        let content = |files: &Sources, path: &str| files.get(path).map(|s| s.content.clone());
        let mut saved: Vec<String> = changes.iter().map(|change| change.path.clone()).collect();
        saved.retain(|path| content(&before, path) != content(&sources, path));
        // A script may have failed for want of a file that has now come.
        let arrivals = saved.iter().any(|path| before.get(path).is_none());

        let mut stage = self.stage.borrow_mut();
        let started = stage.facts.started;
        stage.facts.reloaded_at = stage.facts.tick;
        if !saved.is_empty() {
            // Only a save of its own file mends the track.
            let track = stage.circuit.as_ref().map(|circuit| circuit.source.path.clone());
            let unmended = track.filter(|path| !saved.contains(path));
            stage.stray_faults.retain(|fault| Some(&fault.file) == unmended.as_ref());
        }
        drop(stage);
        let known_faults = self.faults();
        if started {
            self.checked(self.admit_guests());
        }
        self.library.drop_deleted(&sources);
        let (renewed, broken) = self.load_changed_scripts(arrivals);
        if saved.is_empty() {
            // Only a file that another wraps has changed.
            saved.extend(renewed.iter().map(|script| script.path.clone()));
        }
        if started {
            self.reload_track();
            self.revive(&renewed, true);
        } else {
            let scene = self.stage.borrow().facts.scene.clone();
            self.restart(&scene).unwrap_or_else(|why| self.journal.note(Note::Refused(why)));
        }

        let no_new_faults = self.faults().iter().all(|fault| known_faults.contains(fault));
        if !saved.is_empty() && !broken && no_new_faults {
            self.journal.log.borrow_mut().reloads += 1;
            self.journal.note(Note::Reloaded(saved));
        }
        self.loader.prune(&sources);
        self.vm.lua.expire_registry_values();
    }

    /// Gives the scripts that start afresh, and whether any new version failed to load.
    fn load_changed_scripts(&self, retry_faulty: bool) -> (Vec<Rc<Script>>, bool) {
        let (mut renewed, mut broken) = (Vec::new(), false);
        for script in self.library.scripts() {
            let latest = script.latest.get();
            if let Some(module) = self.load_latest(&script) {
                self.drop_overtaken_values(&script, &module);
                let mut stage = self.stage.borrow_mut();
                stage.scene_changed |= script.path == stage.facts.scene_path();
                script.promote(module);
                renewed.push(script);
            } else if script.latest.get() != latest {
                broken = true;
            } else if retry_faulty && !script.faults.borrow().is_empty() {
                script.pardon();
                renewed.push(script);
            }
        }
        (renewed, broken)
    }

    /// Saving a changed default drops the live value: the latest act wins.
    fn drop_overtaken_values(&self, script: &Script, new: &Module) {
        let Some(old) = script.module() else { return };
        let bindings = script.bindings();
        let own = script.path.trim_end_matches(".lua");
        let live = &mut self.stage.borrow_mut().facts.live;
        for (name, spec) in &old.info.params {
            if new.info.params.get(name).is_some_and(|now| now.default != spec.default) {
                for prefix in bindings.iter().map(|binding| binding.prefix()).chain([own]) {
                    live.remove(&format!("{prefix}.{name}"));
                }
            }
        }
    }

    /// Puts every attachment of `scripts` on its script's current version.
    pub(super) fn revive(&self, scripts: &[Rc<Script>], announce: bool) {
        let live = self.stage.borrow().facts.live.clone();
        for binding in scripts.iter().flat_map(|script| script.bindings()) {
            self.checked(binding.refresh(self, &live));
        }
        let mut stage = self.stage.borrow_mut();
        stage.recount_reactors();
        stage.cast_changed();
        let renewed = |attachment: &&Rc<Attachment>| {
            scripts.iter().any(|script| Rc::ptr_eq(script, &attachment.binding.script))
        };
        let attachments: Vec<_> = stage.attachments().filter(renewed).cloned().collect();
        drop(stage);

        for attachment in &attachments {
            attachment.health.set(Health::Current);
            attachment.fresh.set(false);
            self.checked(self.dress(attachment).and_then(|()| self.top_up(attachment)));
        }
        for attachment in attachments.iter().filter(|_| announce) {
            if attachment.health.get() == Health::Current {
                self.notify(attachment, Hook::Reloaded, &[]);
            }
        }
        self.settle();
        self.stage.borrow_mut().sweep();
    }

    /// Runs `init` on a blank table, and copies over the keys that `self` lacks.
    fn top_up(&self, attachment: &Attachment) -> mlua::Result<()> {
        let lua = &self.vm.lua;
        let Some(view) = attachment.view() else { return Ok(()) };
        let Some(init) = view.module.hook(Hook::Init) else { return Ok(()) };
        let blank = self.blank_self(&view)?;
        let key = lua.create_registry_value(&blank)?;
        if let Err(failure) = self.call(attachment, Hook::Init, init, &key, &[]) {
            self.fail(attachment, &view, Hook::Init, *failure);
            return Ok(());
        }
        let Err(key) = attachment.state.set(key) else { return Ok(()) };
        lua.remove_registry_value(key)?;
        let Some(own) = attachment.state.get() else { return Ok(()) };
        let own: Table = lua.registry_value(own)?;
        // Anything that `init` left pointing at the blank table is plain data from now on.
        blank.set_metatable(None)?;
        blank.for_each(|key: Value, value: Value| {
            let value =
                if value.as_table() == Some(&blank) { Value::Table(own.clone()) } else { value };
            if own.raw_get::<Value>(&key)?.is_nil() { own.raw_set(key, value) } else { Ok(()) }
        })
    }
}
