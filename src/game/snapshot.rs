//! A game at one moment.

use super::{Game, Queue, StartError};
use crate::data::Heap;
use crate::limits;
use crate::physics::World;
use crate::script::saved::{SavedCode, SavedEntities};
use crate::script::{State, Status};
use crate::source::Sources;
use std::sync::Arc;

/// A game between two ticks, as plain data. `replay/format/` says how one is kept in a file.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub status: Status,
    pub world: World,
    pub entities: SavedEntities,
    pub code: SavedCode,
    pub predictions: Queue,
}

impl Snapshot {
    pub fn sources(&self) -> &Sources {
        &self.code.sources
    }

    /// The same moment, but with what `storage` holds in this plain data.
    pub fn with_storage(&self, storage: &Heap) -> Self {
        let mut changed = self.clone();
        let SavedEntities { heap, carried, .. } = &mut changed.entities;
        carried.storage = Some(heap.graft(carried.storage, storage));
        changed
    }

    /// Uses `neighbour`'s list of scripts, if that is the same as its own.
    pub fn share_with(&mut self, neighbour: &Self) {
        if self.code.scripts == neighbour.code.scripts {
            self.code.scripts = neighbour.code.scripts.clone();
        }
    }

    /// Roughly the bytes that it takes, leaving out the files and what it shares with `neighbour`.
    pub fn weight(&self, neighbour: Option<&Self>) -> usize {
        let walls = self.world.walls();
        let same_walls = neighbour.is_some_and(|other| std::ptr::eq(other.world.walls(), walls));
        let scripts = &self.code.scripts;
        let same_scripts = neighbour.is_some_and(|other| Arc::ptr_eq(&other.code.scripts, scripts));
        size_of::<Self>()
            + size_of_val(self.world.bodies())
            + if same_walls { 0 } else { size_of_val(walls) }
            + if same_scripts { 0 } else { size_of_val(&**scripts) }
            + self.predictions.jobs.back().map_or(0, |job| job.base.weight(Some(self)))
            + self.entities.weight(neighbour.map(|other| &other.entities))
    }

    /// Checks what restoring takes for granted, since it may have come from any file.
    fn validate(&self) -> Result<(), String> {
        self.world.validate()?;
        let valid = self.entities.fit(&self.world)
            && self.code.is_valid()
            && self.world.bodies().len() <= limits::BODIES
            && limits::HZ.contains(&self.status.options.hz)
            && self.status.tick.max(self.status.earlier_ticks).max(self.status.paused_ticks)
                < u64::MAX / 4;
        if valid { Ok(()) } else { Err("its parts do not fit together".to_owned()) }
    }
}

impl Game {
    /// All that outlives a tick. Restoring it and running on gives the same bits as running on now.
    pub fn snapshot(&self) -> Snapshot {
        let (code, entities) = (SavedCode::of(&self.code), SavedEntities::of(&self.hooks));
        let state = self.state.borrow();
        let (status, world) = (state.status.clone(), state.world.clone());
        Snapshot { status, world, entities, code, predictions: self.predictions.queue.clone() }
    }

    /// Does part of the next snapshot's work early, so that taking it stalls no frame. No result
    /// depends on this.
    pub fn prepare_snapshot(&self) {
        crate::script::saved::read_ahead(&self.hooks.runtime);
    }

    /// Goes to the moment of `snapshot`, with its code. On an error the game is as it was.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), StartError> {
        self.adopt(snapshot).map_err(StartError)?;
        self.renew_lua_if_due();
        Ok(())
    }

    /// Brings `game` to the moment of `snapshot`, making it first if there is none.
    pub fn restore_or_make<'a>(
        game: &'a mut Option<Self>,
        snapshot: &Snapshot,
    ) -> Result<&'a mut Self, StartError> {
        match game {
            Some(game) => game.restore(snapshot).map(|()| game),
            None => Ok(game.insert(Self::from_snapshot(snapshot)?)),
        }
    }

    /// A second game, with a Lua state of its own.
    pub fn from_snapshot(snapshot: &Snapshot) -> Result<Self, StartError> {
        let game = Self::empty(snapshot.sources().clone(), snapshot.status.options.clone());
        game.and_then(|mut game| game.adopt(snapshot).map(|()| game)).map_err(StartError)
    }

    fn adopt(&mut self, snapshot: &Snapshot) -> Result<(), String> {
        snapshot.validate()?;
        let Snapshot { status, world, entities, code, predictions } = snapshot;
        let scripts = code.load(&self.code).map_err(|fault| fault.to_string())?;
        let mut state = State::new(status.clone());
        state.world = world.clone();
        let restored = entities.restore(&mut state, (&self.hooks, &self.api), &scripts, &code.live);
        restored.map_err(|error| error.to_string())?;

        self.state.replace(state);
        self.last_tapped.take();
        self.predictions.queue = predictions.clone();
        code.restore(&self.code, scripts);
        self.code.log.tick.set(status.all_ticks());
        self.hooks.begin_epoch();
        self.hooks.runtime.vm.release_dropped();
        Ok(())
    }

    /// Moves the game into a new Lua state, once the old one holds too much dead code.
    pub(super) fn renew_lua_if_due(&mut self) {
        if !self.code.loader.needs_new_state() {
            return;
        }
        let Ok(mut fresh) = Self::from_snapshot(&self.snapshot()) else { return };
        // What follows is in no snapshot.
        fresh.code.log.take_over(&self.code.log);
        fresh.hooks.accounts.take_over(&self.hooks.accounts);
        fresh.set_profiling(self.hooks.profiling.get());
        fresh.state.borrow_mut().scene_changed = self.scene_changed();
        fresh.stepper = std::mem::take(&mut self.stepper);
        for script in fresh.code.scripts() {
            let faults = self.code.get(&script.path).map(|old| old.draw_faults.take());
            script.draw_faults.replace(faults.unwrap_or_default());
        }
        *self = fresh;
    }
}
