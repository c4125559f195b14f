//! One use of a script.

use super::{Binding, View};
use crate::script::code::Hook;
use crate::script::vm::Handle;
use crate::source::ScriptKind;
use mlua::RegistryKey;
use serde::{Deserialize, Serialize};
use std::cell::{Cell, OnceCell};
use std::rc::Rc;

/// What an attachment does for its owner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Role {
    Field,
    Controller,
    Response,
    /// The response to the ground.
    Landing,
    Pad,
    Scene,
    Rule,
    /// A rule that named the scene in its `scenes`, rather than being asked for.
    Guest,
}

impl Role {
    pub fn kind(self) -> ScriptKind {
        match self {
            Self::Field => ScriptKind::Field,
            Self::Controller => ScriptKind::Controller,
            Self::Response | Self::Landing => ScriptKind::Response,
            Self::Pad => ScriptKind::Pad,
            Self::Scene => ScriptKind::Scene,
            Self::Rule | Self::Guest => ScriptKind::Rule,
        }
    }
}

/// Which version an attachment runs. Each fault takes it one down, and a good save back to the top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Health {
    Current,
    Fallback,
    Off,
}

pub struct Attachment {
    pub binding: Rc<Binding>,
    pub role: Role,
    pub owner: Option<Handle>,
    pub health: Cell<Health>,
    /// Whether `init` has yet to run.
    pub fresh: Cell<bool>,
    /// Its `self`, made when a hook first could write to it. Most responses never need one.
    pub state: OnceCell<RegistryKey>,
    pub random: Cell<u64>,
    /// The epoch of its last call, and the steps that it had left then.
    pub credit: Cell<(u64, i64)>,
}

impl Attachment {
    pub fn new(binding: Rc<Binding>, role: Role, owner: Option<Handle>, random: u64) -> Self {
        Self {
            binding,
            role,
            owner,
            health: Cell::new(Health::Current),
            fresh: Cell::new(false),
            state: OnceCell::new(),
            random: Cell::new(random),
            credit: Cell::new((0, 0)),
        }
    }

    /// The version that it runs, unless it is switched off.
    #[inline]
    pub fn view(&self) -> Option<Rc<View>> {
        self.binding.view(self.health.get())
    }

    pub fn has(&self, hook: Hook) -> bool {
        self.view().is_some_and(|view| view.module.hook(hook).is_some())
    }

    pub fn name(&self) -> &str {
        &self.binding.reference.name
    }

    /// Why it is switched off, if it is.
    pub fn fault(&self) -> Option<String> {
        if self.view().is_some() {
            return None;
        }
        let script = &self.binding.script;
        let fault =
            script.faults.borrow().last().cloned().or(script.load_fault.borrow().clone())?;
        Some(format!("{}:{}: {}", fault.file, fault.line, fault.message))
    }
}
