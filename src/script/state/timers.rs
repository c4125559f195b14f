//! The calls that scripts have asked to be made later.

use super::attachment::Attachment;
use super::entity::Entity;
use super::game_state::State;
use crate::script::vm::Handle;
use mlua::RegistryKey;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

/// Times this close, in seconds, are the same: sums of ticks are not exact.
const SAME_TIME: f64 = 1e-9;

#[derive(Default)]
pub struct Timers {
    /// By id, which is the order in which they were asked for.
    pub waiting: BTreeMap<u32, Timer>,
    pub last_id: u32,
}

pub struct Timer {
    pub attachment: Weak<Attachment>,
    /// The name of a function in the script's table. It is empty if the arguments have a `callee`.
    pub function: String,
    /// As `table.pack` gives them.
    pub arguments: RegistryKey,
    pub schedule: Schedule,
}

/// A timer is due at `start + turn * seconds`, so that one which repeats does not drift.
#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    pub start: f64,
    pub seconds: f64,
    pub turn: f64,
    pub repeats: bool,
}

impl Schedule {
    /// A prediction's `start` is infinite, so it is not due until its answer replaces the schedule.
    /// Its `turn` is a flag: 1 until the game has been copied for it, and then 0.
    pub fn prediction(seconds: f64) -> Self {
        Self { start: f64::INFINITY, seconds, turn: 1.0, repeats: false }
    }

    fn is_prediction(self) -> bool {
        self.start == f64::INFINITY
    }

    pub fn due(self) -> f64 {
        self.start + self.turn * self.seconds
    }

    pub fn is_due(self, now: f64) -> bool {
        self.due() <= now + SAME_TIME
    }

    /// What timers are sorted by.
    pub fn instant(self) -> i64 {
        (self.due() / SAME_TIME).round() as i64
    }

    /// Moves on to its first turn after `now`. Turns that were missed are not made up for.
    pub fn pass(&mut self, now: f64) {
        let passed = ((now + SAME_TIME - self.start) / self.seconds.max(SAME_TIME)).floor();
        self.turn = passed.max(self.turn) + 1.0;
    }
}

impl Timer {
    /// Whether its attachment is still there.
    pub fn is_live(&self) -> bool {
        self.attachment.strong_count() > 0
    }
}

impl Timers {
    pub fn add(&mut self, timer: Timer) -> u32 {
        self.last_id = self.last_id.wrapping_add(1);
        self.waiting.insert(self.last_id, timer);
        self.last_id
    }

    pub fn drop_ended(&mut self) {
        self.waiting.retain(|_, timer| timer.is_live());
    }

    pub fn predictions(&self) -> impl Iterator<Item = &Timer> {
        self.waiting.values().filter(|timer| timer.schedule.is_prediction())
    }

    /// The predictions for which the game has yet to be copied.
    pub fn take_new_predictions(&mut self) -> Vec<u32> {
        let mut ids = Vec::new();
        for (&id, Timer { schedule, .. }) in &mut self.waiting {
            if schedule.is_prediction() && std::mem::take(&mut schedule.turn) != 0.0 {
                ids.push(id);
            }
        }
        ids
    }

    /// The timers of one attachment.
    pub fn of<'a>(&'a self, attachment: &'a Attachment) -> impl Iterator<Item = &'a Timer> {
        self.waiting.values().filter(|timer| std::ptr::eq(timer.attachment.as_ptr(), attachment))
    }
}

/// An attachment's turn among those whose timers are due together: the world's own come first,
/// then those of bodies, of pads and of walls. Within one owner, it is their order there.
pub type Turn = (u64, usize);

impl State {
    /// The attachment at `address`, unless it or its `owner` has been removed.
    pub fn find_attachment(
        &self,
        owner: Option<Handle>,
        address: usize,
    ) -> Option<(Turn, Rc<Attachment>)> {
        let search = |(rank, entity): (u64, &Entity)| {
            let place = entity.scripts().iter().position(|a| Rc::as_ptr(a).addr() == address)?;
            Some(((rank, place), entity.scripts()[place].clone()))
        };
        match owner {
            Some(handle @ Handle::Body(id)) => {
                search((handle.rank(), self.body(id).filter(|(body, _)| !body.removed)?.1))
            }
            Some(handle @ Handle::Pad(id)) => {
                let index = self.world.pad_index_of(id).filter(|&i| !self.world.pads()[i].removed);
                search((handle.rank(), self.pads.get(index?)?))
            }
            _ => {
                let of_wall = |(&id, entity)| {
                    search((Handle::Wall(id).rank(), entity)).filter(|_| self.wall(id).is_some())
                };
                search((0, &self.root)).or_else(|| self.walls.iter().find_map(of_wall))
            }
        }
    }

    /// Whether the timer `id` is a prediction for which the game has been copied.
    pub fn awaits_answer(&self, id: u32) -> bool {
        let timer = self.timers.waiting.get(&id).filter(|timer| timer.is_live());
        timer.is_some_and(|timer| timer.schedule.is_prediction() && timer.schedule.turn == 0.0)
    }

    /// The attachment of the timer `id`, unless that timer has ended.
    pub fn timer_owner(&self, id: u32) -> Option<(Turn, Rc<Attachment>)> {
        let attachment = self.timers.waiting.get(&id)?.attachment.upgrade()?;
        self.find_attachment(attachment.owner, Rc::as_ptr(&attachment).addr())
    }
}
