//! One use of a script.

use crate::script::code::{Binding, Health, Hook, Version};
use crate::script::store::Changes;
use crate::script::vm::Handle;
use crate::source::ScriptKind;
use mlua::RegistryKey;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

/// What an attachment does for its owner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
    AutoRule,
    Vehicle,
}

/// The law of a body whose responses have none, and its one response if it names none.
pub const DEFAULT_RESPONSE: &str = "elastic";

impl Role {
    /// Whether none of its hooks may change the world.
    pub fn only_reads(self) -> bool {
        matches!(self, Self::Field | Self::Controller | Self::Vehicle)
    }

    pub fn kind(self) -> ScriptKind {
        match self {
            Self::Field => ScriptKind::Field,
            Self::Controller => ScriptKind::Controller,
            Self::Vehicle => ScriptKind::Vehicle,
            Self::Response | Self::Landing => ScriptKind::Response,
            Self::Pad => ScriptKind::Pad,
            Self::Scene => ScriptKind::Scene,
            Self::Rule | Self::AutoRule => ScriptKind::Rule,
        }
    }
}

/// What a body gives its controller in place of the usual budget, and of the memory that all share.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ration {
    /// For each tick.
    pub steps: Option<u32>,
    pub bytes: Option<u32>,
}

pub struct Attachment {
    pub binding: Rc<Binding>,
    pub role: Role,
    pub owner: Option<Handle>,
    pub health: Cell<Health>,
    /// Whether `init` has yet to run.
    pub needs_init: Cell<bool>,
    /// Its `self`, made when a hook first could write to it. Most responses never need one.
    pub self_table: OnceCell<RegistryKey>,
    pub random: Cell<u64>,
    /// The epoch of its last call, and the steps that it had left then.
    pub credit: Cell<(u64, i64)>,
    /// A copy of its body's ration, if it is a controller.
    pub ration: Cell<Option<Ration>>,
    /// With a ration, what it has done to its files' objects, which no other script sees.
    pub changes: OnceCell<Rc<RefCell<Changes>>>,
    /// The functions that it has ever set a timer for.
    pub timed: RefCell<Box<[String]>>,
}

impl Attachment {
    pub fn new(binding: Rc<Binding>, role: Role, owner: Option<Handle>, random: u64) -> Self {
        Self {
            binding,
            role,
            owner,
            health: Cell::new(Health::Current),
            needs_init: Cell::new(false),
            self_table: OnceCell::new(),
            random: Cell::new(random),
            credit: Cell::new((0, 0)),
            ration: Cell::new(None),
            changes: OnceCell::new(),
            timed: RefCell::default(),
        }
    }

    /// The version that it runs, unless it is switched off.
    #[inline]
    pub fn version(&self) -> Option<Rc<Version>> {
        self.binding.version(self.health.get())
    }

    pub fn has(&self, hook: Hook) -> bool {
        self.version().is_some_and(|version| version.module.hook(hook).is_some())
    }

    /// Whether it has an `impulse`, and a `self` that is empty and that no hook could write to.
    pub fn may_be_formula(&self) -> bool {
        let Some(version) = self.version() else { return false };
        let has = |hook| version.module.hook(hook).is_some();
        has(Hook::Impulse)
            && !(has(Hook::Init) || has(Hook::Reloaded) || has(Hook::React))
            && self.health.get() == Health::Current
            && self.self_table.get().is_none()
    }

    pub fn note_timer(&self, function: &str) {
        let mut timed = self.timed.borrow_mut();
        if !timed.iter().any(|known| known == function) {
            *timed = timed.iter().cloned().chain([function.to_owned()]).collect();
        }
    }

    pub fn name(&self) -> &str {
        &self.binding.reference.name
    }

    /// Why it is switched off, if it is.
    pub fn fault(&self) -> Option<String> {
        if self.version().is_some() {
            return None;
        }
        let script = &self.binding.script;
        let fault =
            script.faults.borrow().last().cloned().or(script.load_fault.borrow().clone())?;
        Some(format!("{}:{}: {}", fault.file, fault.line, fault.message))
    }
}
