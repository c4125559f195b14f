//! The events foreseen in the rest of the tick.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use crate::physics::mover::{Movers, Pair, Slot};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Happening {
    Landing(Slot),
    Meeting(Pair),
    /// With the index of a pad.
    Leaving(Slot, u32),
    Entering(Slot, u32),
}

impl Happening {
    pub fn slots(self) -> [Slot; 2] {
        match self {
            Happening::Meeting(pair) => [pair.a, pair.b],
            Happening::Landing(slot)
            | Happening::Leaving(slot, _)
            | Happening::Entering(slot, _) => [slot, Slot::FIXED],
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Event {
    pub time: f64,
    pub what: Happening,
    /// Of the flights from which it was foreseen.
    versions: [u32; 2],
}

impl Event {
    /// Whether nothing has changed either body's flight since.
    pub fn stands(&self, movers: &Movers) -> bool {
        self.what.slots().map(|slot| movers[slot].version) == self.versions
    }
}

/// Sooner is greater. Times are never negative, so their bits are in order.
impl Ord for Event {
    fn cmp(&self, other: &Self) -> Ordering {
        other.time.to_bits().cmp(&self.time.to_bits())
    }
}

impl PartialOrd for Event {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Event {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Event {}

#[derive(Default)]
pub struct Agenda(BinaryHeap<Event>);

impl Agenda {
    pub fn add(&mut self, time: f64, what: Happening, movers: &Movers) {
        let versions = what.slots().map(|slot| movers[slot].version);
        self.0.push(Event { time, what, versions });
    }

    /// Takes all the events that stand at the soonest time, in no particular order.
    pub fn take_next(&mut self, movers: &Movers, due: &mut Vec<Event>) {
        due.clear();
        while self.0.peek().is_some_and(|next| due.first().is_none_or(|first| first == next)) {
            due.extend(self.0.pop().filter(|event| event.stands(movers)));
        }
    }
}
