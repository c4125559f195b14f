//! One game: its tick, the events that change it, and its snapshots.

mod frame;
mod inspect;
mod manifest;
mod predictions;
mod reload;
mod report;
mod scene;
mod scratch;
mod setup;
mod snapshot;
mod sound;
mod tap;
mod task;
mod testing;
#[cfg(test)]
mod tests;
mod tick;

pub use frame::Frame;
pub use manifest::{Manifest, Presentation};
pub use predictions::{Job, Queue};
pub use setup::{Setup, StartError};
pub use snapshot::Snapshot;
pub use tap::{Entry, Tap, tap_this_thread};

use crate::draw::CameraSpec;
use crate::message::{Event, Note};
use crate::physics::{BodyId, Stepper};
use crate::script::api::{self, Api, body_batch::BodyBatch, hit::HitTables};
use crate::script::dispatch::{self, Dispatcher};
use crate::script::{
    BodyEdit, Code, Edit, Loader, LuaResult, Range, Runtime, StartOptions, State, Status, console,
};
use crate::source::{Param, ParamSpec, Sources};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// A world and its scripts. The same setup and events give the same bits, on any run.
pub struct Game {
    /// It is shared so that scripts can reach it in the middle of a tick.
    state: Rc<RefCell<State>>,
    stepper: Stepper,
    code: Rc<Code>,
    api: Rc<Api>,
    hooks: Dispatcher,
    hit_tables: HitTables,
    batch: BodyBatch,
    predictions: predictions::Predictions,
    /// The number of this game's last entry in the debugger's tap. `None` after a restore.
    last_tapped: Cell<Option<u64>>,
    /// The cameras that the `draw` hooks last asked for. Sounds are heard from there.
    cameras: Vec<CameraSpec>,
    /// Whether the last tick was paused, so that frames must not interpolate.
    stood_still: bool,
}

impl Game {
    /// An empty world, in a Lua state of its own, in which no scene has started.
    fn empty(sources: Sources, options: StartOptions) -> Result<Self, String> {
        let build = || -> LuaResult<Self> {
            let runtime = Runtime::new()?;
            let hit_tables = HitTables::new(&runtime.vm)?;
            let code = Rc::new(Code::new(Loader::new(runtime, sources)));
            let state = Rc::new(RefCell::new(State::new(Status::new(options))));
            let api = api::install(code.clone(), state.clone(), console::install)?;
            crate::script::debugging::attach(&api);
            let batch = BodyBatch::new(&api)?;
            let hooks = Dispatcher::new(code.clone(), state.clone());
            Ok(Self {
                state,
                stepper: Stepper::default(),
                code,
                api,
                hooks,
                hit_tables,
                batch,
                predictions: Default::default(),
                last_tapped: Cell::new(None),
                cameras: Vec::new(),
                stood_still: false,
            })
        };
        build().map_err(|error| format!("Lua could not start: {error}"))
    }

    /// Applies `event` between two ticks. One that cannot be applied changes nothing.
    pub fn apply(&mut self, event: &Event) {
        self.tell_tap(|| Entry::Event(event.clone()));
        self.code.log.hit_limit.set(false);
        let refuse = |why| self.code.log.note(Note::Refused(why));
        match event {
            Event::Key(_)
            | Event::Down(_)
            | Event::Up(_)
            | Event::Text(_)
            | Event::Mouse { .. }
            | Event::Axis { .. } => {
                self.state.borrow_mut().status.input.apply(event);
            }
            Event::Reload(changes) => {
                self.reload(changes);
                self.renew_lua_if_due();
            }
            Event::Set { name, value } => self.tune(name, value.as_ref()).unwrap_or_else(refuse),
            Event::Console(line) => self.run_console(line),
            &Event::Place { body, position, velocity } => {
                self.place_body(BodyId(body), position, velocity);
            }
            Event::Act { task, actions, is_choice } => self.act(task, actions, *is_choice),
            Event::Sense => self.sense(&mut Vec::new()),
            Event::Restart { scene: None } => self.restart(&self.scene()).unwrap_or_else(refuse),
            Event::Restart { scene: Some(scene) } => {
                self.choose_scene(scene).unwrap_or_else(refuse)
            }
        }
    }

    /// For a game that nobody watches or hears.
    pub fn discard_output(&mut self) {
        self.take_notes();
        self.api.cues.borrow_mut().clear();
    }

    /// Sets a live value as a player does, inside the declared range; `None` drops it. A script
    /// that has failed gets another chance, since a value may have been the cause.
    fn tune(&self, name: &str, value: Option<&Param>) -> Result<(), String> {
        self.hooks.begin_epoch();
        let full_name = self.code.set_param(name, value, ParamSpec::accept)?;
        let mut scripts = self.code.scripts();
        scripts.retain(|script| {
            !script.faults.borrow().is_empty()
                && script.bindings().iter().any(|binding| binding.owns(&full_name))
        });
        if !scripts.is_empty() {
            scripts.iter().for_each(|script| script.clear_faults());
            dispatch::resume(&self.hooks, &scripts, false);
        }
        Ok(())
    }

    /// Sets a value before the scene starts. A name that may turn out to be an alias is taken on
    /// trust, and `false` says that it must be checked once the scene has been set up.
    fn preset(&self, name: &str, value: &Param) -> Result<bool, String> {
        if self.code.may_be_alias(name) {
            self.code.live.borrow_mut().insert(name.to_owned(), value.clone());
            return Ok(false);
        }
        self.tune(name, Some(value)).map(|()| true)
    }

    fn run_console(&self, line: &str) {
        self.hooks.begin_epoch();
        // What scripts have stored must not be blamed on this line.
        dispatch::audit(&self.hooks);
        let answer = console::run(&self.api, line);
        self.hooks.run_inits();
        dispatch::drop_removed(&self.hooks);
        let flaw = dispatch::audit_console(&self.hooks);
        self.code.log.note(Note::Console(answer.and_then(|answer| flaw.map_or(Ok(answer), Err))));
        self.load_next_scene();
    }

    /// Moves or throws a body, as the inspector does.
    fn place_body(&self, id: BodyId, position: Option<[f64; 2]>, velocity: Option<[f64; 2]>) {
        let parts = |given: Option<[f64; 2]>| {
            let given = given.filter(|pair| pair.iter().all(|&part| Range::COORDINATE.holds(part)));
            [given.map(|[x, _]| x), given.map(|[_, y]| y), None]
        };
        let edit =
            BodyEdit { position: parts(position), velocity: parts(velocity), ..Default::default() };
        self.state.borrow_mut().edit(id, Edit::Set(Box::new(edit)));
    }
}
