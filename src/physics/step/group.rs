//! All that touches a pair, or is joined to it, at one instant.

use super::budget::cost;
use super::joints;
use super::survey::Survey;
use super::tick::Tick;
use super::touch::Touch;
use crate::physics::slot::{Pair, Slot};
use crate::physics::tolerances::CONTACT_REACH;

/// Its lists are in an order that depends on the bodies' state alone, but for `members`.
#[derive(Default)]
pub struct Group {
    pub touches: Vec<Touch>,
    /// By their places in the step's list.
    pub joints: Vec<usize>,
    /// The movers whose paths may change.
    pub members: Vec<Slot>,
}

impl Group {
    /// Finds all that is linked to a `seed` by bodies that could pass an impulse on. A heap is not
    /// searched through: its own solution passes a shock on, in the next tick.
    pub fn gather(&mut self, tick: &mut Tick, survey: &mut Survey, seed: Pair) {
        self.touches.clear();
        self.joints.clear();
        self.members.clear();
        self.enlist(tick, seed.a);
        self.enlist(tick, seed.b);
        if seed.a != seed.b {
            // The sweep and the manifold round differently, and must not disagree about the seed.
            self.add_touch(tick, seed, 2.0 * tick.slack(seed));
        }
        let mut next = 0;
        while let Some(&slot) = self.members.get(next) {
            if !tick.movers[slot].pinned {
                self.gather_around(tick, survey, slot, seed);
            }
            next += 1;
        }
        self.members.iter().for_each(|&slot| tick.movers[slot].searched = false);
        if self.touches.len() > 1 {
            self.touches.sort_unstable_by(|one, other| tick.by_pair(one.pair, other.pair));
            self.touches.dedup_by_key(|touch| touch.pair);
        }
        self.joints.sort_unstable();
        self.joints.dedup();
        for (place, touch) in self.touches.iter_mut().enumerate() {
            touch.choose_normal(tick.movers, place);
        }
        tick.budget
            .spend(cost::MEMBER * (self.members.len() + self.touches.len()).saturating_sub(3));
    }

    fn gather_around(&mut self, tick: &mut Tick, survey: &mut Survey, slot: Slot, seed: Pair) {
        survey.search_surroundings(tick, slot);
        for &wall in &survey.nearby.walls {
            self.consider(tick, Pair::with_wall(slot, wall), seed);
        }
        let mover = &tick.movers[slot];
        if mover.heaped {
            return;
        }
        if mover.jointed {
            self.follow_joints(tick, slot);
        }
        let met = u8::from(
            seed.wall().is_none() && seed.a != seed.b && (slot == seed.a || slot == seed.b),
        );
        if survey.has_no_more_company(&tick.movers[slot], met) {
            return;
        }
        // Whether this search is made depends on the broad phase, so it must cost nothing.
        let mut found = std::mem::take(&mut survey.found);
        survey.neighbours.search(
            tick.movers[slot].body(),
            |other| tick.world.0.calm.glides(other),
            &mut found,
        );
        for &other in &found {
            let other = tick.wake(other as usize);
            if !tick.movers[other].searched {
                self.consider(tick, Pair::bodies(slot, other), seed);
            }
        }
        survey.found = found;
        tick.movers[slot].searched = true;
    }

    fn follow_joints(&mut self, tick: &mut Tick, slot: Slot) {
        let first = self.joints.len();
        let present = |place: &usize| {
            tick.joints.list[*place].slots.iter().all(|&end| !tick.movers[end].removed)
        };
        self.joints.extend(tick.joints.of(slot).filter(present));
        for nth in first..self.joints.len() {
            for end in tick.joints.list[self.joints[nth]].slots {
                self.enlist(tick, end);
            }
        }
    }

    fn consider(&mut self, tick: &mut Tick, pair: Pair, seed: Pair) {
        if pair.key() != seed.key()
            && !tick.ignores(pair)
            && self.add_touch(tick, tick.oriented(pair), tick.slack(pair))
        {
            self.enlist(tick, pair.b);
        }
    }

    /// Adds a pair if it touches, or has a contact across a small gap.
    fn add_touch(&mut self, tick: &Tick, pair: Pair, slack: f64) -> bool {
        let contact = tick.contact_of(pair);
        let reach = match contact {
            Some(place) if tick.contacts.list[place].passing => return false,
            Some(_) => slack + CONTACT_REACH * tick.half_width(pair),
            None => slack,
        };
        let Some(manifold) = tick.manifold(pair, reach) else { return false };
        self.touches.push(Touch::new(pair, manifold, slack, contact));
        true
    }

    /// Nothing in a group changes an immovable body, so it is no member.
    fn enlist(&mut self, tick: &mut Tick, slot: Slot) {
        if !tick.movers[slot].immovable() && self.add_member(tick, slot) {
            let mover = &tick.movers[slot];
            if mover.jointed && !mover.heaped {
                joints::interrupt(tick, slot);
            }
        }
    }

    /// Makes a mover one of those whose events are foreseen again. False if it is one already.
    pub fn add_member(&mut self, tick: &mut Tick, slot: Slot) -> bool {
        let mover = &mut tick.movers[slot];
        let new = !std::mem::replace(&mut mover.enlisted, true);
        if new {
            mover.catch_up(tick.now);
            self.members.push(slot);
        }
        new
    }
}
