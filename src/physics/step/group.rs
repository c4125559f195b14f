//! All that touches a pair, or is joined to it, at one instant.

use std::ops::Range;

use super::budget::cost;
use super::survey::Survey;
use super::tick::Tick;
use super::touch::Touch;
use super::{joints, parts};
use crate::physics::ids::{MoverId, Pair};
use crate::physics::mover::Change;
use crate::physics::tolerances::CONTACT_REACH;

/// The order of `touches` and of `joints` depends on the bodies' state alone. That of `members`
/// does not.
#[derive(Default)]
pub struct Group {
    pub touches: Vec<Touch>,
    /// By their places in the step's list.
    pub joints: Vec<usize>,
    /// The movers whose paths may change.
    pub members: Vec<MoverId>,
}

/// How many bodies an impact on a jointed one in a pile reaches by way of its joints, in this tick.
const JOINED_REACH: usize = 32;

impl Group {
    /// Finds all that is linked to a `seed` by bodies that could pass an impulse on. A pile is not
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
        while let Some(&id) = self.members.get(next) {
            if !tick.movers[id].is_pinned() {
                self.gather_around(tick, survey, id, seed);
            }
            next += 1;
        }
        self.follow_joints_in_piles(tick, survey, seed);
        self.members.iter().for_each(|&id| tick.movers[id].searched = false);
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

    /// The bodies just beyond the reach are no members: they take impulses, and keep their paths. A
    /// tangled machine is too soft for a shock to go far in one tick, and is not followed.
    fn follow_joints_in_piles(&mut self, tick: &mut Tick, survey: &mut Survey, seed: Pair) {
        let is_start = |&id: &MoverId| {
            tick.movers[id].jointed && tick.movers[id].is_piled() && !tick.joints.is_tangled(id)
        };
        let mut queue: Vec<MoverId> = self.members.iter().copied().filter(is_start).collect();
        queue.sort_unstable_by(|&a, &b| tick.by_state(a, b));
        let (starts, mut next) = (queue.len(), 0);
        while let Some(&id) = queue.get(next) {
            if next >= starts || tick.movers[id].is_pinned() {
                self.gather_walls(tick, survey, id, seed);
            }
            for nth in self.add_joints(tick, id) {
                for end in tick.joints.list[self.joints[nth]].ids {
                    let mover = &mut tick.movers[end];
                    if mover.enlisted || mover.immovable() {
                        continue;
                    }
                    if queue.len() < starts * JOINED_REACH {
                        self.enlist(tick, end);
                        queue.push(end);
                    } else {
                        mover.catch_up(tick.now);
                        mover.change(Change::Pin);
                    }
                }
            }
            next += 1;
        }
    }

    fn gather_walls(&mut self, tick: &mut Tick, survey: &mut Survey, id: MoverId, seed: Pair) {
        survey.search_surroundings(tick, id);
        for &wall in &survey.nearby.walls {
            self.consider(tick, Pair::with_wall(id, wall), seed);
        }
    }

    fn gather_around(&mut self, tick: &mut Tick, survey: &mut Survey, id: MoverId, seed: Pair) {
        self.gather_walls(tick, survey, id, seed);
        let mover = &tick.movers[id];
        if mover.is_piled() {
            return;
        }
        if mover.jointed {
            for nth in self.add_joints(tick, id) {
                tick.joints.list[self.joints[nth]]
                    .ids
                    .into_iter()
                    .for_each(|end| self.enlist(tick, end));
            }
        }
        let met =
            u8::from(seed.wall().is_none() && seed.a != seed.b && (id == seed.a || id == seed.b));
        if !parts::has_parts(tick, seed) && survey.has_no_other_neighbour(&tick.movers[id], met) {
            return;
        }
        // Whether this search is made depends on the broad phase, so it is not charged to the
        // budget.
        let mut found = std::mem::take(&mut survey.found);
        survey.neighbours.search(
            tick.movers[id].body(),
            |other| tick.world.0.calm.glides(other),
            &mut found,
        );
        for &other in &found {
            let other = tick.wake(other as usize);
            if !tick.movers[other].searched {
                self.consider(tick, Pair::bodies(id, other), seed);
            }
        }
        survey.found = found;
        tick.movers[id].searched = true;
    }

    /// Adds a mover's joints, and returns where they are in the list.
    fn add_joints(&mut self, tick: &Tick, id: MoverId) -> Range<usize> {
        let first = self.joints.len();
        let present = |place: &usize| {
            tick.joints.list[*place].ids.iter().all(|&end| !tick.movers[end].removed)
        };
        self.joints.extend(tick.joints.of(id).filter(present));
        first..self.joints.len()
    }

    fn consider(&mut self, tick: &mut Tick, pair: Pair, seed: Pair) {
        if parts::has_parts(tick, pair) {
            parts::near(tick, pair, false)
                .into_iter()
                .for_each(|pair| self.consider_parts(tick, pair, seed));
        } else {
            self.consider_parts(tick, pair, seed);
        }
    }

    fn consider_parts(&mut self, tick: &mut Tick, pair: Pair, seed: Pair) {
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
            Some(_) => slack + CONTACT_REACH * tick.scale(pair),
            None => slack,
        };
        let Some(manifold) = tick.manifold(pair, reach) else { return false };
        self.touches.push(Touch::new(pair, manifold, slack, contact));
        true
    }

    /// Nothing in a group changes an immovable body, so it is no member.
    fn enlist(&mut self, tick: &mut Tick, id: MoverId) {
        if !tick.movers[id].immovable() && self.add_member(tick, id) {
            joints::interrupt(tick, id);
        }
    }

    /// Makes a mover one of those whose events are foreseen again. False if it is one already.
    pub fn add_member(&mut self, tick: &mut Tick, id: MoverId) -> bool {
        let mover = &mut tick.movers[id];
        let new = !std::mem::replace(&mut mover.enlisted, true);
        if new {
            mover.catch_up(tick.now);
            self.members.push(id);
        }
        new
    }
}
