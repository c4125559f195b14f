//! The code in use: which version of each script is running, its faults, and its live values.

use super::binding::{Binding, LiveValues};
use super::bundle::Bundle;
use super::loader::Loader;
use super::module::Module;
use super::script::{Cost, Script, ScriptCost};
use crate::message::Fault;
use crate::script::log::Log;
use crate::script::values::refuse;
use crate::source::{Reference, ScriptKind, Sources};
use crate::text::suggest;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

pub struct Code {
    pub loader: Rc<Loader>,
    pub log: Log,
    pub live: RefCell<LiveValues>,
    /// Faults of no attachment: a bad track, say, or a function in `world.data`.
    pub unowned_faults: RefCell<Vec<Fault>>,
    /// By path.
    pub in_use: RefCell<BTreeMap<String, Rc<Script>>>,
    /// While a scene is set up, those of the scene before: they may have good versions of files
    /// that are broken now.
    pub retired: RefCell<BTreeMap<String, Rc<Script>>>,
}

impl Code {
    pub fn new(loader: Rc<Loader>) -> Self {
        let (log, live, unowned_faults, in_use, retired) = Default::default();
        Self { loader, log, live, unowned_faults, in_use, retired }
    }

    pub fn sources(&self) -> Sources {
        self.loader.sources()
    }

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

    /// Sets every script aside, until a new scene asks for those that it uses.
    pub fn retire(&self) {
        let scripts = self.in_use.take();
        for script in scripts.values() {
            script.clear_faults();
            script.bindings.take();
        }
        self.retired.replace(scripts);
        self.unowned_faults.take();
    }

    /// Forgets the scripts whose files are gone, unless something still runs them.
    pub fn drop_deleted(&self, sources: &Sources) {
        let mut scripts = self.in_use.borrow_mut();
        scripts.retain(|path, script| sources.get(path).is_some() || !script.bindings().is_empty());
    }

    /// Finds the script that `reference` names, and checks its values against the declarations.
    pub fn bind(&self, kind: ScriptKind, reference: Reference) -> mlua::Result<Rc<Binding>> {
        let (name, path) = (&reference.name, kind.path(&reference.name));
        let sources = self.sources();
        if self.get(&path).is_none() && sources.get(&path).is_none() {
            let hint = suggest(name, sources.names(kind.folder()));
            return refuse(format!("there is no {} called '{name}'{hint}", kind.noun()));
        }
        let script = self.script(&path);
        if let Some(module) = script.module() {
            let declared = &module.info.params;
            for (key, value) in &reference.values {
                let Some(spec) = declared.get(key) else {
                    let hint = suggest(key, declared.keys());
                    return refuse(format!("{name} has no parameter '{key}'{hint}"));
                };
                spec.convert(value).or_else(|why| refuse(format!("{name}.{key} {why}")))?;
            }
            let mut keys = reference.named_arguments().map(|(key, _)| key);
            if let Some(key) = keys.find(|key| !module.takes_argument(key)) {
                return refuse(match declared.get(&key) {
                    Some(spec) => format!(
                        "{name}.{key} takes a value such as {}, not a table or a handle",
                        spec.default
                    ),
                    None => {
                        format!("{name} has no parameter '{key}'{}", suggest(&key, declared.keys()))
                    }
                });
            }
        }
        Binding::shared(&self.loader.runtime, &script, reference, &self.live.borrow(), None)
    }

    /// Puts the script at `path` to use. If it is broken, it does nothing until it is mended.
    pub fn script(&self, path: &str) -> Rc<Script> {
        if let Some(script) = self.get(path) {
            return script;
        }
        let retired = self.retired.borrow_mut().remove(path);
        let script = retired.unwrap_or_else(|| {
            let script = Script { path: path.to_owned(), ..Script::default() };
            if let Some(module) = self.load_latest(&script) {
                script.promote(module);
            }
            Rc::new(script)
        });
        self.in_use.borrow_mut().insert(path.to_owned(), script.clone());
        script
    }

    /// The script's file as it now is, if that is a new version and it loads.
    pub fn load_latest(&self, script: &Script) -> Option<Rc<Module>> {
        let bundle = Bundle::gather(&self.sources(), &script.path, 0);
        if script.latest.replace(bundle.fingerprint) == bundle.fingerprint {
            return None;
        }
        let loaded = self.loader.load(&bundle).map_err(|fault| self.report(fault));
        script.load_fault.replace(loaded.as_ref().err().cloned());
        loaded.ok()
    }

    /// Gives the scripts that are reloaded or to be retried, and whether any failed to load.
    pub fn load_changed_scripts(&self, retry_faulty: bool) -> (Vec<Rc<Script>>, bool) {
        let (mut changed, mut broken) = (Vec::new(), false);
        for script in self.scripts() {
            let latest = script.latest.get();
            if let Some(module) = self.load_latest(&script) {
                self.drop_outdated_values(&script, &module);
                script.promote(module);
                changed.push(script);
            } else if script.latest.get() != latest {
                broken = true;
            } else if retry_faulty && !script.faults.borrow().is_empty() {
                script.clear_faults();
                changed.push(script);
            }
        }
        (changed, broken)
    }

    /// Saving a changed default drops the live value: whichever was changed last wins.
    fn drop_outdated_values(&self, script: &Script, new: &Module) {
        let Some(old) = script.module() else { return };
        let bindings = script.bindings();
        let own = script.path.trim_end_matches(".lua");
        let mut live = self.live.borrow_mut();
        for (name, spec) in &old.info.params {
            if new.info.params.get(name).is_some_and(|now| now.default != spec.default) {
                for prefix in bindings.iter().map(|binding| binding.prefix()).chain([own]) {
                    live.remove(&format!("{prefix}.{name}"));
                }
            }
        }
    }

    /// The faults that have not been mended.
    pub fn faults(&self) -> Vec<Fault> {
        let scripts = self.scripts();
        let mut all: Vec<Fault> = scripts.iter().flat_map(|s| s.standing_faults()).collect();
        all.extend(self.unowned_faults.borrow().iter().cloned());
        all.sort_by_key(|fault| (fault.tick, fault.file.clone(), fault.line));
        all.dedup_by(|a, b| a.repeats(b));
        all
    }

    /// Dates `fault`, and logs it unless it is known and not yet mended.
    pub fn report(&self, mut fault: Fault) -> Fault {
        fault.tick = self.log.tick.get();
        self.faults().into_iter().find(|standing| standing.repeats(&fault)).unwrap_or_else(|| {
            self.log.fault(&fault);
            fault
        })
    }

    /// Reports a fault that belongs to no attachment. It stands until the next good reload.
    pub fn report_unowned(&self, fault: Fault) {
        let fault = self.report(fault);
        let mut unowned = self.unowned_faults.borrow_mut();
        if !unowned.contains(&fault) {
            unowned.push(fault);
        }
    }

    /// The rows of the key list that the scripts in use give, the scene's first.
    pub fn keys(&self) -> Vec<(String, String)> {
        let mut scripts = self.scripts_by_kind();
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

    /// The keys that the scene and its rules take from the host.
    pub fn claims(&self) -> Vec<String> {
        let attached = self.scripts().into_iter().filter(|script| !script.bindings().is_empty());
        attached.filter_map(|script| script.module()).flat_map(|m| m.info.claims.clone()).collect()
    }

    /// What each script has cost since the last call, while profiling was on.
    pub fn take_profile(&self) -> Vec<ScriptCost> {
        let costs = self.scripts().into_iter().map(|script| {
            let Cost { calls, steps, time } = script.cost.take();
            ScriptCost { path: script.path.clone(), calls, steps, time }
        });
        costs.collect()
    }
}
