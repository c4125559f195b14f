//! The geometry of a pair, at the present instant of a step.

use std::cmp::Ordering;

use super::Step;
use crate::physics::mover::{Pair, Slot};
use crate::physics::shape::{Manifold, Solid};
use crate::physics::{Hull, order};

impl Step<'_> {
    /// Orders movers by their state at the start of the tick, with walls last.
    #[inline]
    pub(super) fn by_state(&self, a: Slot, b: Slot) -> Ordering {
        if a == b || a == Slot::FIXED || b == Slot::FIXED {
            return b.cmp(&a);
        }
        // Mostly the movers still hold the first number compared, and the bodies need not be fetched.
        match [a, b].map(|slot| self.movers[slot].first_x()) {
            [Some(a), Some(b)] if a != b => a.total_cmp(&b),
            _ => order::by_state(self.body(a), self.body(b)),
        }
    }

    /// The pair the way round that does not depend on how it was found.
    #[inline]
    pub(super) fn oriented(&self, pair: Pair) -> Pair {
        if let Some(place) = self.bond_of(pair) {
            self.bonds.list[place].pair
        } else if self.by_state(pair.a, pair.b).is_gt() {
            Pair::bodies(pair.b, pair.a)
        } else {
            pair
        }
    }

    /// Orders pairs that are oriented.
    pub(super) fn by_pair(&self, one: Pair, other: Pair) -> Ordering {
        let rest = || self.by_state(one.b, other.b).then(one.wall().cmp(&other.wall()));
        self.by_state(one.a, other.a).then_with(rest)
    }

    /// How near a pair must be to touch.
    #[inline]
    pub(super) fn slack(&self, pair: Pair) -> f64 {
        let (a, b) = (self.movers[pair.a].slack, self.movers[pair.b].slack);
        if a > b { a } else { b }
    }

    /// Half the width of the narrower body: the scale of what a pair may be allowed.
    #[inline]
    pub(super) fn half_width(&self, pair: Pair) -> f64 {
        let of = |slot: Slot| self.movers[slot].hull.half_width();
        if pair.wall().is_some() { of(pair.a) } else { of(pair.a).min(of(pair.b)) }
    }

    pub(super) fn is_heaped(&self, pair: Pair) -> bool {
        self.movers[pair.a].heaped || self.movers[pair.b].heaped
    }

    pub(super) fn solids(&self, pair: Pair) -> [Solid; 2] {
        let solid = |slot: Slot| {
            let mover = &self.movers[slot];
            Solid::body(mover.hull, &mover.flight.at(self.now), mover.slack)
        };
        let mut a = solid(pair.a);
        let Some(wall) = pair.wall() else { return [a, solid(pair.b)] };
        if self.movers[pair.a].sunk > 0.0 && self.bond_of(pair).is_none() {
            a.sunk = self.movers[pair.a].sunk;
        }
        [a, Solid::wall(&self.world.walls()[wall])]
    }

    /// Where a pair touches, if it is no further apart than `reach`.
    #[inline(always)]
    pub(super) fn manifold(&self, pair: Pair, reach: f64) -> Option<Manifold> {
        let (a, b) = (&self.movers[pair.a], &self.movers[pair.b]);
        if let (None, Hull::Sphere { radius: of_a }, Hull::Sphere { radius: of_b }) =
            (pair.wall(), a.hull, b.hull)
        {
            let centres = [a.flight.position_at(self.now), b.flight.position_at(self.now)];
            return Manifold::of_spheres(centres, [of_a, of_b], reach);
        }
        let [a, b] = self.solids(pair);
        Manifold::of_solids(&a, &b, reach)
    }
}
