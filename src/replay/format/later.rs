//! What is to happen later: timers, and the tables that outlive the scene.

use super::each;
use crate::script::{self, Schedule, saved};
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Timers {
    waiting: Vec<Timer>,
    last_id: u32,
}

impl From<&saved::SavedTimers> for Timers {
    fn from(timers: &saved::SavedTimers) -> Self {
        Self { waiting: each(&timers.waiting), last_id: timers.last_id }
    }
}

impl From<Timers> for saved::SavedTimers {
    fn from(timers: Timers) -> Self {
        Self { waiting: each(timers.waiting), last_id: timers.last_id }
    }
}

#[derive(Debug, Serialize, Deserialize)]
struct Timer {
    id: u32,
    attachment: u32,
    function: String,
    arguments: u32,
    start: f64,
    seconds: f64,
    turn: f64,
    repeats: bool,
}

impl From<&saved::SavedTimer> for Timer {
    fn from(timer: &saved::SavedTimer) -> Self {
        let saved::SavedTimer { id, attachment, function, arguments, schedule } = timer.clone();
        let Schedule { start, seconds, turn, repeats } = schedule;
        Self { id, attachment, function, arguments, start, seconds, turn, repeats }
    }
}

impl From<Timer> for saved::SavedTimer {
    fn from(timer: Timer) -> Self {
        let Timer { id, attachment, function, arguments, start, seconds, turn, repeats } = timer;
        let schedule = Schedule { start, seconds, turn, repeats };
        Self { id, attachment, function, arguments, schedule }
    }
}

/// The numbers are places in the heap.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Carried {
    storage: Option<u32>,
    handed: Option<u32>,
    next: Option<(String, u32)>,
}

impl From<&script::Carried<u32>> for Carried {
    fn from(carried: &script::Carried<u32>) -> Self {
        Self { storage: carried.storage, handed: carried.handed, next: carried.next.clone() }
    }
}

impl From<Carried> for script::Carried<u32> {
    fn from(Carried { storage, handed, next }: Carried) -> Self {
        Self { storage, handed, next }
    }
}
