//! The code in use, as plain data.

use crate::message::Fault;
use crate::script::code::{Bundle, Code, LiveValues, Module, Script};
use crate::script::log::Summary;
use crate::source::Sources;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct SavedCode {
    /// Snapshots may share it, since it seldom changes.
    pub scripts: Arc<[SavedScript]>,
    pub live: LiveValues,
    pub sources: Sources,
    pub unowned_faults: Vec<Fault>,
    pub summary: Summary,
}

/// A [`Script`] as plain data. The fields are described there.
#[derive(Clone, Debug, PartialEq)]
pub struct SavedScript {
    pub path: String,
    pub current: Option<Bundle>,
    pub fallback: Option<Bundle>,
    pub latest: u64,
    pub load_fault: Option<Fault>,
    pub faults: Vec<Fault>,
    pub proven: bool,
    pub overspends: u32,
}

impl SavedCode {
    pub fn of(code: &Code) -> Self {
        Self {
            scripts: code.scripts().iter().map(|script| SavedScript::of(script)).collect(),
            live: code.live.borrow().clone(),
            sources: code.sources(),
            unowned_faults: code.unowned_faults.borrow().clone(),
            summary: code.log.summary.borrow().clone(),
        }
    }

    /// Whether it holds what restoring takes for granted.
    pub fn is_valid(&self) -> bool {
        let versions = self.scripts.iter().flat_map(|script| [&script.current, &script.fallback]);
        versions.flatten().all(|bundle| bundle.source().is_some())
            && self.summary.reloads < u64::MAX / 2
    }

    /// Loads the scripts, without putting them to use.
    pub fn load(&self, code: &Code) -> Result<BTreeMap<String, Rc<Script>>, Fault> {
        let load = |script: &SavedScript| Ok((script.path.clone(), Rc::new(script.load(code)?)));
        self.scripts.iter().map(load).collect()
    }

    /// Makes `code` as this is, with the `scripts` from [`Self::load`].
    pub fn restore(&self, code: &Code, scripts: BTreeMap<String, Rc<Script>>) {
        code.in_use.replace(scripts);
        code.live.replace(self.live.clone());
        code.loader.sources.replace(self.sources.clone());
        code.unowned_faults.replace(self.unowned_faults.clone());
        code.log.restore(&self.summary);
    }
}

impl SavedScript {
    fn of(script: &Script) -> Self {
        let bundle = |version: &RefCell<Option<Rc<Module>>>| {
            version.borrow().as_ref().map(|module| module.bundle.clone())
        };
        Self {
            path: script.path.clone(),
            current: bundle(&script.current),
            fallback: bundle(&script.fallback),
            latest: script.latest.get(),
            load_fault: script.load_fault.borrow().clone(),
            faults: script.faults.borrow().clone(),
            proven: script.proven.get(),
            overspends: script.overspends.get(),
        }
    }

    fn load(&self, code: &Code) -> Result<Script, Fault> {
        let load =
            |bundle: &Option<Bundle>| bundle.as_ref().map(|b| code.loader.load(b)).transpose();
        // A `draw` that failed a moment ago would only fail, and say so, again.
        let present = code.get(&self.path).filter(|now| now.latest.get() == self.latest);
        Ok(Script {
            path: self.path.clone(),
            current: load(&self.current)?.into(),
            fallback: load(&self.fallback)?.into(),
            latest: self.latest.into(),
            load_fault: self.load_fault.clone().into(),
            faults: self.faults.clone().into(),
            proven: self.proven.into(),
            overspends: self.overspends.into(),
            draw_faults: present.map(|script| script.draw_faults.clone()).unwrap_or_default(),
            ..Script::default()
        })
    }
}
