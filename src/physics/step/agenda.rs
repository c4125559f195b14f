//! The events foreseen in the rest of the tick.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::tick::Tick;
use crate::physics::ids::{MoverId, Pair};
use crate::physics::mover::Movers;

/// How many events ahead each is announced, so that its bodies can be prefetched.
const NOTICE: usize = 5;

/// Those at one instant are dealt with in this order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Happening {
    /// The joints of a mover must be solved again.
    SegmentEnd(MoverId),
    Landing(MoverId),
    /// Friction with the ground has brought a mover to rest.
    Stop(MoverId),
    Meeting(Pair),
    Crossing(Crossing),
}

/// A mover comes to a bound of a pad.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crossing {
    pub id: MoverId,
    /// By its index.
    pub pad: u32,
    /// What the pad rides on, or [`MoverId::FIXED`].
    pub carrier: MoverId,
    pub way: Way,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Out,
    In,
    /// Up or down through the pad's height, whether or not it is over the pad.
    Level,
}

impl Happening {
    #[inline]
    fn versions(self, movers: &Movers) -> [u32; 2] {
        let (_, _, Pair { a, b, .. }) = self.rank();
        [movers[a].version, movers[b].version]
    }

    /// Its kind, its pad if any, and the movers that it was foreseen from.
    #[inline(always)]
    fn rank(self) -> (u8, u32, Pair) {
        match self {
            Happening::SegmentEnd(id) => (0, 0, Pair::bodies(id, id)),
            Happening::Landing(id) => (1, 0, Pair::bodies(id, id)),
            Happening::Stop(id) => (2, 0, Pair::bodies(id, id)),
            Happening::Meeting(pair) => (3, 0, pair),
            Happening::Crossing(Crossing { id, pad, carrier, way }) => {
                (4 + way as u8, pad, Pair::bodies(id, carrier))
            }
        }
    }

    /// The order of two that fall at one instant.
    pub fn order(self, other: Self, tick: &Tick) -> Ordering {
        let rank = |what| match what {
            Happening::Meeting(pair) => Happening::Meeting(tick.oriented(pair)).rank(),
            _ => what.rank(),
        };
        let (a, b) = (rank(self), rank(other));
        (a.0, a.1).cmp(&(b.0, b.1)).then_with(|| tick.by_pair(a.2, b.2))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Scheduled {
    pub time: f64,
    pub what: Happening,
    /// Of the flights from which it was foreseen.
    versions: [u32; 2],
}

impl Scheduled {
    /// Whether nothing has changed either body's flight since.
    pub fn stands(&self, movers: &Movers) -> bool {
        self.what.versions(movers) == self.versions
    }
}

/// Sooner is greater. Times are never negative, so their bits are in order.
impl Ord for Scheduled {
    fn cmp(&self, other: &Self) -> Ordering {
        other.time.to_bits().cmp(&self.time.to_bits())
    }
}

impl PartialOrd for Scheduled {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Scheduled {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Scheduled {}

/// Most events are foreseen as the tick begins. Those are sorted once, which is quicker than a
/// priority queue and shows what is coming.
#[derive(Default)]
pub struct Agenda {
    /// The soonest is last.
    sorted: Vec<Scheduled>,
    /// How many of those have not been announced.
    unannounced: usize,
    added: Vec<Scheduled>,
    later: BinaryHeap<Scheduled>,
}

impl Agenda {
    pub fn add(&mut self, time: f64, what: Happening, movers: &Movers) {
        self.added.push(Scheduled { time, what, versions: what.versions(movers) });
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
    pub fn take_next(&mut self, movers: &Movers, due: &mut Vec<Scheduled>) {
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
