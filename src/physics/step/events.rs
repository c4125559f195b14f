//! Going through the agenda, soonest first.

use std::cmp::Ordering;

use super::Step;
use super::agenda::{Event, Happening};
use crate::physics::mover::{Mover, Pair};

impl Step<'_> {
    pub(super) fn run_events(&mut self, due: &mut Vec<Event>) {
        self.agenda.begin();
        loop {
            while let Some(coming) = self.agenda.announce() {
                self.prefetch_for(coming);
            }
            self.agenda.take_next(self.movers, due);
            let Some(first) = due.first() else { return };
            self.now = first.time;
            due.sort_unstable_by(|a, b| self.by_happening(a.what, b.what));
            due.dedup_by(|a, b| self.by_happening(a.what, b.what).is_eq());
            for event in due.iter() {
                match event.what {
                    _ if !event.stands(self.movers) => {}
                    Happening::Landing(slot) => self.land(slot),
                    Happening::Meeting(pair) => self.meet(pair),
                    Happening::Leaving(slot, pad) => self.leave(slot, pad),
                    Happening::Entering(slot, pad) => self.enter(slot, pad),
                }
            }
        }
    }

    /// Asks for the memory that three coming events will need, the latest first. It takes three
    /// stages, since each reads what the one before has loaded.
    #[inline]
    fn prefetch_for(&self, coming: [Option<Happening>; 3]) {
        let movers = |what| match what {
            Some(Happening::Meeting(pair)) => Some([&self.movers[pair.a], &self.movers[pair.b]]),
            _ => None,
        };
        let middle = |[a, b]: [&Mover; 2]| match b.immovable() {
            true => a.flight.position.truncate(),
            false => a.flight.position.midpoint(b.flight.position).truncate(),
        };
        if let Some([a, b]) = movers(coming[0]) {
            a.prefetch();
            b.prefetch();
        }
        if let Some(movers) = movers(coming[1]) {
            for mover in movers {
                self.movers.prefetch_slot(mover.body);
                self.neighbours.prefetch(mover.body);
                self.surroundings.prefetch(mover.body);
            }
            self.neighbours.prefetch_near(middle(movers), false);
        }
        if let Some(movers) = movers(coming[2]) {
            self.neighbours.prefetch_near(middle(movers), true);
        }
    }

    /// The order of events at one instant.
    fn by_happening(&self, a: Happening, b: Happening) -> Ordering {
        let rank = |what| match what {
            Happening::Landing(slot) => (0, 0, Pair::bodies(slot, slot)),
            Happening::Meeting(pair) => (1, 0, self.oriented(pair)),
            Happening::Leaving(slot, pad) => (2, pad, Pair::bodies(slot, slot)),
            Happening::Entering(slot, pad) => (3, pad, Pair::bodies(slot, slot)),
        };
        let (a, b) = (rank(a), rank(b));
        (a.0, a.1).cmp(&(b.0, b.1)).then_with(|| self.by_pair(a.2, b.2))
    }
}
