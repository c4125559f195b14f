//! The sandbox, reloading, and the API that scripts see. It is handed source text, and never reads
//! the disk.
//!
//! One rule keeps the `RefCell`s here from panicking: no borrow is held across a call into Lua.

mod api;
mod caller;
mod circuit;
mod code;
mod console;
mod contacts;
mod formula;
mod inspect;
mod invoke;
mod journal;
mod math;
mod params;
mod phases;
mod reload;
mod sandbox;
mod save;
mod scene;
mod show;
mod state;
mod store;
mod sweep;
mod testing;
mod vm;

pub use code::{ScriptCost, ScriptInfo};
pub use inspect::{Inspection, WorldView};
pub use save::Saved;
pub use state::{Input, Recipe};
pub use testing::TestStep;

use crate::message::Fault;
use crate::source::Sources;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};

/// One Lua state, and the world that its scripts play in.
pub struct Host {
    stage: RefCell<state::Stage>,
    sources: RefCell<Sources>,
    library: code::Library,
    loader: code::Loader,
    caller: caller::Caller,
    pub journal: journal::Journal,
    /// Counts ticks and edits: each brings every attachment a new budget.
    epoch: Cell<u64>,
    profiling: Cell<bool>,
    /// What `draw` hooks are adding to, while they run.
    sketch: RefCell<Option<api::draw::Sketch>>,
    shelf: store::Shelf,
    tracks: circuit::TrackCache,
    sandbox: OnceCell<sandbox::Sandbox>,
    test_kit: OnceCell<mlua::Table>,
    /// For the functions that Lua calls, which must not keep their own owner alive.
    me: Weak<Self>,
    vm: vm::Vm,
}

impl Host {
    /// An empty world in which no scene has started.
    pub fn new(sources: Sources, recipe: Recipe) -> Result<Rc<Self>, String> {
        let failed = |error: mlua::Error| format!("Lua could not start: {error}");
        let vm = vm::Vm::new().map_err(failed)?;
        let host = Rc::new_cyclic(|me| Self {
            stage: RefCell::new(state::Stage::new(state::Facts::new(recipe))),
            sources: RefCell::new(sources),
            library: Default::default(),
            loader: Default::default(),
            caller: Default::default(),
            journal: Default::default(),
            epoch: Cell::new(1),
            profiling: Cell::new(false),
            sketch: RefCell::new(None),
            shelf: Default::default(),
            tracks: Default::default(),
            sandbox: OnceCell::new(),
            test_kit: OnceCell::new(),
            me: me.clone(),
            vm,
        });
        let sandbox = sandbox::Sandbox::new(&host).map_err(failed)?;
        host.sandbox.get_or_init(|| sandbox);
        Ok(host)
    }

    pub fn sources(&self) -> Sources {
        self.sources.borrow().clone()
    }

    /// The faults that have not been mended.
    pub fn faults(&self) -> Vec<Fault> {
        let scripts = self.library.scripts();
        let mut all: Vec<Fault> = scripts.iter().flat_map(|s| s.standing_faults()).collect();
        all.extend(self.stage.borrow().stray_faults.iter().cloned());
        all.sort_by_key(|fault| (fault.tick, fault.file.clone(), fault.line));
        all.dedup_by(|a, b| a.repeats(b));
        all
    }

    /// Dates `fault`, and tells of it unless it stands already.
    fn report(&self, mut fault: Fault) -> Fault {
        fault.tick = self.stage.borrow().facts.tick;
        self.faults().into_iter().find(|standing| standing.repeats(&fault)).unwrap_or_else(|| {
            self.journal.fault(&fault);
            fault
        })
    }

    /// Reports a fault that belongs to no attachment. It stands until the next good reload.
    fn report_stray(&self, fault: Fault) {
        let fault = self.report(fault);
        let strays = &mut self.stage.borrow_mut().stray_faults;
        if !strays.contains(&fault) {
            strays.push(fault);
        }
    }

    /// The result of the host's own use of Lua, which fails only when memory has run out.
    fn checked<T>(&self, result: mlua::Result<T>) -> Option<T> {
        let report = |error: mlua::Error| {
            let scene = self.stage.borrow().facts.scene_path();
            let message = Box::<vm::Failure>::from(error).message;
            self.report_stray(code::Bundle::gather(&self.sources(), &scene, 0).fault(1, message));
        };
        result.map_err(report).ok()
    }

    fn sandbox(&self) -> &sandbox::Sandbox {
        self.sandbox.get().expect("`new` makes the sandbox before any script runs")
    }
}
