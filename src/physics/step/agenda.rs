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
    #[inline]
    fn versions(self, movers: &Movers) -> [u32; 2] {
        match self {
            Happening::Meeting(pair) => [movers[pair.a].version, movers[pair.b].version],
            Happening::Landing(slot)
            | Happening::Leaving(slot, _)
            | Happening::Entering(slot, _) => [movers[slot].version, 0],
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
        self.what.versions(movers) == self.versions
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
        self.0.push(Event { time, what, versions: what.versions(movers) });
    }

    /// Takes all the events that stand at the soonest time, in no particular order.
    pub fn take_next(&mut self, movers: &Movers, due: &mut Vec<Event>) {
        due.clear();
        while self.0.peek().is_some_and(|next| due.first().is_none_or(|first| first == next)) {
            due.extend(self.0.pop().filter(|event| event.stands(movers)));
        }
    }
}
