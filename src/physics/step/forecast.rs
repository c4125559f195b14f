//! Putting each body's next events on the agenda.

use std::mem::take;

use super::agenda::Happening;
use super::newcomers::Newcomers;
use super::pads::Visits;
use super::survey::{Survey, Unclear};
use super::tick::Tick;
use super::{budget, ground};
use crate::physics::broad::pile::Pile;
use crate::physics::prefetch::with_coming;
use crate::physics::shape::sweep::{self, Approach, Overlap};
use crate::physics::slot::{Pair, Slot};
use crate::physics::tolerances::{HEAP_SINK, SPARE_PAIRS};

#[derive(Default)]
pub struct Forecast {
    pub survey: Survey,
    pub visits: Visits,
    newcomers: Newcomers,
}

impl Forecast {
    /// Files every body as the tick begins, and foresees what each will meet that is not a body.
    pub fn file_bodies(&mut self, tick: &mut Tick, pile: &Pile) {
        self.survey.file(tick, pile);
        let mut unclear = take(&mut self.survey.unclear);
        if self.surroundings_are_crowded(tick, &unclear) {
            let by_state = |a: &Unclear, b: &Unclear| {
                let bodies = tick.world.bodies();
                crate::physics::order::by_state(
                    &bodies[a.index as usize],
                    &bodies[b.index as usize],
                )
            };
            unclear.sort_unstable_by(by_state);
        }
        let mut left = most_surroundings(tick);
        for Unclear { index, busy } in unclear.drain(..) {
            let (index, survey) = (index as usize, &mut self.survey);
            survey.surroundings.search(index, survey.neighbours.disc(index), &mut survey.nearby);
            let near = survey.nearby.walls.len() + survey.nearby.pads.len();
            if near > 0 && left == 0 {
                let slot = tick.wake(index);
                budget::halt(tick, slot);
                survey.note_path(tick, slot);
            } else if busy || near > 0 {
                left = left.saturating_sub(near);
                let slot = tick.wake(index);
                self.foresee_surroundings(tick, slot);
            }
        }
        self.survey.unclear = unclear;
        self.visits.foresee_riders(tick, &mut self.survey, None);
    }

    /// Whether so many walls and pads are near the bodies that not all can be swept.
    fn surroundings_are_crowded(&mut self, tick: &Tick, unclear: &[Unclear]) -> bool {
        let (most, survey) = (most_surroundings(tick), &mut self.survey);
        if unclear.len() * (tick.world.walls().len() + tick.world.pads().len()) < most {
            return false;
        }
        let mut total = 0;
        unclear.iter().map(|body| body.index as usize).any(|index| {
            survey.surroundings.search(index, survey.neighbours.disc(index), &mut survey.nearby);
            total += survey.nearby.walls.len() + survey.nearby.pads.len();
            total >= most
        })
    }

    /// Foresees the first meeting of every pair of bodies.
    pub fn foresee_pairs(&mut self, tick: &mut Tick) {
        let pairs = take(&mut self.survey.pairs);
        let few_movers = 2 * tick.movers.len() < tick.world.bodies().len();
        for (&[a, b], &coming) in with_coming(&pairs) {
            // The bodies of a heap have been fetched already.
            for coming in coming.into_iter().filter(|_| few_movers) {
                tick.world.bodies()[coming as usize].prefetch();
                tick.movers.prefetch_slot(coming as usize);
            }
            let pair = Pair::bodies(tick.wake(a as usize), tick.wake(b as usize));
            self.foresee_meeting(tick, pair);
        }
        self.survey.pairs = pairs;
        self.admit_newcomers(tick);
    }

    /// Voids all that was foreseen for some movers, and foresees again from the present.
    pub fn refresh(&mut self, tick: &mut Tick, slots: &[Slot]) {
        for &slot in slots {
            let mover = &mut tick.movers[slot];
            mover.catch_up(tick.now);
            mover.slack = mover.flight.slack(tick.dt);
            mover.version += 1;
            mover.disturbed = true;
            ground::resist(tick, slot);
            self.survey.note_path(tick, slot);
        }
        for &slot in slots {
            if tick.movers[slot].removed {
                continue;
            }
            let found = self.survey.bodies_near(tick, slot);
            for &other in &found {
                let other = tick.wake(other as usize);
                if !tick.movers[other].searched {
                    self.foresee_meeting(tick, Pair::bodies(slot, other));
                }
            }
            self.survey.found = found;
            tick.movers[slot].searched = true;
            self.survey.search_surroundings(tick, slot);
            self.visits.add_riders_near(tick, slot, &mut self.survey);
            self.foresee_surroundings(tick, slot);
            self.visits.foresee_riders(tick, &mut self.survey, Some(slot));
        }
        slots.iter().for_each(|&slot| tick.movers[slot].searched = false);
        self.admit_newcomers(tick);
    }

    /// For the ground, its joints, and the walls and pads that have just been found near a mover.
    #[inline]
    fn foresee_surroundings(&mut self, tick: &mut Tick, slot: Slot) {
        ground::foresee_landing(tick, slot);
        let mover = &tick.movers[slot];
        if mover.jointed && !mover.heaped && mover.mobility() > 0.0 {
            let end = tick.joints.segments[slot.index()].end;
            if end < tick.dt {
                tick.agenda.add(end.max(tick.now), Happening::SegmentEnd(slot), tick.movers);
            }
        }
        for place in 0..self.survey.nearby.walls.len() {
            self.foresee_meeting(tick, Pair::with_wall(slot, self.survey.nearby.walls[place]));
        }
        self.visits.foresee(tick, slot, &self.survey.nearby.pads);
    }

    #[inline(always)]
    fn foresee_meeting(&mut self, tick: &mut Tick, pair: Pair) {
        if pair.wall().is_none() {
            for slot in [pair.a, pair.b] {
                tick.movers[slot].company = tick.movers[slot].company.saturating_add(1);
            }
        }
        let (a, b) = (&tick.movers[pair.a], &tick.movers[pair.b]);
        if !a.pinned && a.mobility() + b.mobility() == 0.0 {
            return;
        }
        // Whether the solution of a heap has seen to both paths.
        let settled = (a.pinned || (a.immovable() && a.version == 0))
            && (b.pinned || (b.immovable() && b.version == 0));
        let overlap = match tick.contact_of(pair).map(|place| &tick.contacts.list[place]) {
            Some(contact) if contact.passing => return,
            Some(contact)
                if contact.in_heap() && pair.wall().is_none() && (a.heaped || b.heaped) =>
            {
                if settled {
                    return;
                }
                Overlap::Allowed(HEAP_SINK * tick.half_width(pair))
            }
            Some(_) => Overlap::Allowed(0.0),
            None if tick.ignores(pair) || (settled && self.newcomers.offer(tick, pair)) => return,
            None => Overlap::Meets,
        };
        foresee_touch(tick, pair, overlap);
    }

    #[inline]
    fn admit_newcomers(&mut self, tick: &mut Tick) {
        if !self.newcomers.is_empty() {
            self.newcomers.admit(tick, foresee_touch);
        }
    }
}

/// The pairs of a body with a wall or a pad that are swept as a tick begins.
fn most_surroundings(tick: &Tick) -> usize {
    SPARE_PAIRS + 4 * tick.world.bodies().len()
}

/// Puts a pair's meeting on the agenda, if it comes in this tick.
#[inline(always)]
fn foresee_touch(tick: &mut Tick, pair: Pair, overlap: Overlap) {
    let (a, b) = (&tick.movers[pair.a], &tick.movers[pair.b]);
    let wait = if tick.are_spheres(pair) {
        let (of_a, of_b) = (a.flight.course(tick.now), b.flight.course(tick.now));
        let approach = Approach {
            offset: of_a.position - of_b.position,
            velocity: of_a.velocity - of_b.velocity,
            acceleration: of_a.acceleration - of_b.acceleration,
            radius: a.radius + b.radius,
            slack: tick.slack(pair),
        };
        approach.enters(tick.span(), overlap)
    } else {
        sweep_solids(tick, pair, overlap)
    };
    if let Some(wait) = wait {
        tick.schedule(wait, Happening::Meeting(pair));
    }
}

#[inline(never)]
fn sweep_solids(tick: &Tick, pair: Pair, overlap: Overlap) -> Option<f64> {
    if let Overlap::Allowed(depth) = overlap {
        let roam = |slot: Slot| tick.movers[slot].flight.roam(tick.movers[slot].radius, tick.dt);
        if roam(pair.a) + roam(pair.b) <= Overlap::LEEWAY * depth {
            return None;
        }
    }
    let [a, b] = tick.solids(tick.oriented(pair));
    sweep::solids(&a, &b, tick.span(), overlap)
}
