//! The events foreseen in the rest of the tick.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use crate::physics::mover::{Movers, Pair, Slot};

/// How many events ahead each is announced.
const NOTICE: usize = 5;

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

/// Most events are foreseen as the tick begins. Those are sorted once, which is quicker than a heap
/// and shows what is coming.
#[derive(Default)]
pub struct Agenda {
    /// The soonest is last.
    sorted: Vec<Event>,
    /// How many of those have not been announced.
    unannounced: usize,
    added: Vec<Event>,
    later: BinaryHeap<Event>,
}

impl Agenda {
    pub fn add(&mut self, time: f64, what: Happening, movers: &Movers) {
        self.added.push(Event { time, what, versions: what.versions(movers) });
    }

    /// Sorts the events that have been added so far, before any is taken.
    pub fn begin(&mut self) {
        std::mem::swap(&mut self.sorted, &mut self.added);
        self.sorted.sort_unstable();
        self.unannounced = self.sorted.len();
    }

    /// Once for each sorted event as it draws near: what it is, and what the two before it are.
    #[inline]
    pub fn announce(&mut self) -> Option<[Option<Happening>; 3]> {
        if self.unannounced == 0 || self.unannounced + NOTICE <= self.sorted.len() {
            return None;
        }
        self.unannounced -= 1;
        let what = |sooner: usize| Some(self.sorted.get(self.unannounced + sooner)?.what);
        Some([what(0), what(1), what(2)])
    }

    /// Takes all the events that stand at the soonest time, in no particular order.
    pub fn take_next(&mut self, movers: &Movers, due: &mut Vec<Event>) {
        self.added.drain(..).for_each(|event| self.later.push(event));
        due.clear();
        while let Some(&next) = self.sorted.last().max(self.later.peek())
            && due.first().is_none_or(|first| *first == next)
        {
            let event = self.sorted.pop_if(|last| *last == next).or_else(|| self.later.pop());
            due.extend(event.filter(|event| event.stands(movers)));
        }
    }
}
