//! Putting each body's next events on the agenda.

use std::mem::take;

use super::agenda::Happening;
use super::budget::{self, cost};
use super::joints::Segment;
use super::newcomers::Newcomers;
use super::pads::Visits;
use super::survey::{Survey, Unclear};
use super::tick::Tick;
use super::{ground, parts};
use crate::physics::broad::clumps::Clumps;
use crate::physics::ids::{MoverId, Pair};
use crate::physics::prefetch::{prefetch, with_coming};
use crate::physics::shape::sweep::{self, Approach, Overlap};
use crate::physics::tolerances::{OVERLAP, PILE_SINK};

#[derive(Default)]
pub struct Sweeper {
    pub survey: Survey,
    pub visits: Visits,
    newcomers: Newcomers,
}

impl Sweeper {
    /// Files every body as the tick begins, and foresees what each will meet that is not a body.
    pub fn file_bodies(&mut self, tick: &mut Tick, clumps: &Clumps) {
        self.survey.file(tick, clumps);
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
                let id = tick.wake(index);
                budget::halt(tick, id);
                survey.note_path(tick, id);
            } else if busy || near > 0 {
                left = left.saturating_sub(near);
                let id = tick.wake(index);
                self.foresee_surroundings(tick, id);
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
            if few_movers {
                for coming in coming {
                    tick.world.bodies()[coming as usize].prefetch();
                    tick.movers.prefetch_id(coming as usize);
                }
            } else if let [Some(a), Some(b)] = coming.map(|body| tick.movers.id_of(body as usize)) {
                // In a pile, little more is read of a pair than its flags and its contact.
                for id in [a, b] {
                    prefetch(&tick.movers[id].radius);
                    prefetch(&tick.movers[id].neighbours);
                }
                tick.contacts.prefetch(Pair::bodies(a, b));
            }
            let pair = Pair::bodies(tick.wake(a as usize), tick.wake(b as usize));
            self.foresee_meeting(tick, pair);
        }
        self.survey.pairs = pairs;
        self.admit_newcomers(tick);
    }

    /// Voids all that was foreseen for some movers, and foresees again from the present.
    pub fn refresh(&mut self, tick: &mut Tick, ids: &[MoverId]) {
        let halted = |&id: &MoverId| tick.movers[id].jointed & tick.movers[id].flight.halted;
        let with_joined = ids.iter().any(halted).then(|| halt_joined(tick, ids));
        let ids = with_joined.as_deref().unwrap_or(ids);
        for &id in ids {
            let mover = &mut tick.movers[id];
            mover.catch_up(tick.now);
            mover.slack = mover.flight.slack(tick.dt);
            mover.version += 1;
            mover.disturbed = true;
            ground::resist(tick, id);
            self.survey.note_path(tick, id);
        }
        for &id in ids {
            if tick.movers[id].removed {
                continue;
            }
            let found = self.survey.bodies_near(tick, id);
            for &other in &found {
                let other = tick.wake(other as usize);
                if !tick.movers[other].searched {
                    self.foresee_meeting(tick, Pair::bodies(id, other));
                }
            }
            self.survey.found = found;
            tick.movers[id].searched = true;
            self.survey.search_surroundings(tick, id);
            self.visits.add_riders_near(tick, id, &mut self.survey);
            self.foresee_surroundings(tick, id);
            self.visits.foresee_riders(tick, &mut self.survey, Some(id));
        }
        ids.iter().for_each(|&id| tick.movers[id].searched = false);
        self.admit_newcomers(tick);
    }

    /// For the ground, its joints, and the walls and pads that have just been found near a mover.
    #[inline]
    fn foresee_surroundings(&mut self, tick: &mut Tick, id: MoverId) {
        ground::foresee_landing(tick, id);
        if let Some(Segment { end, .. }) = tick.joints.segment(id)
            && end < tick.dt
            && tick.movers[id].mobility() > 0.0
        {
            tick.agenda.add(end.max(tick.now), Happening::SegmentEnd(id), tick.movers);
        }
        for place in 0..self.survey.nearby.walls.len() {
            self.foresee_meeting(tick, Pair::with_wall(id, self.survey.nearby.walls[place]));
        }
        self.visits.foresee(tick, id, &self.survey.nearby.pads);
    }

    #[inline(always)]
    fn foresee_meeting(&mut self, tick: &mut Tick, pair: Pair) {
        if pair.wall().is_none() {
            tick.movers[pair.a].count_neighbour();
            tick.movers[pair.b].count_neighbour();
        }
        let (a, b) = (&tick.movers[pair.a], &tick.movers[pair.b]);
        if !a.is_pinned() && a.mobility() + b.mobility() == 0.0 {
            return;
        }
        if parts::has_parts(tick, pair) {
            return self.foresee_all_parts(tick, pair);
        }
        self.foresee_parts(tick, pair);
    }

    #[inline(never)]
    fn foresee_all_parts(&mut self, tick: &mut Tick, pair: Pair) {
        let near = parts::near(tick, pair, true);
        if tick.now > 0.0 {
            tick.budget.spend(cost::PRISM_SWEEP * near.len().saturating_sub(cost::FEW));
        }
        near.into_iter().for_each(|pair| self.foresee_parts(tick, pair));
    }

    #[inline(always)]
    fn foresee_parts(&mut self, tick: &mut Tick, pair: Pair) {
        let (a, b) = (&tick.movers[pair.a], &tick.movers[pair.b]);
        // Whether both paths are still those that the pile was solved with.
        let settled = (a.is_pinned() || (a.immovable() && a.version == 0))
            && (b.is_pinned() || (b.immovable() && b.version == 0));
        let overlap = match tick.contact_of(pair).map(|place| &tick.contacts.list[place]) {
            Some(contact) if contact.passing => return,
            Some(contact)
                if contact.in_pile() && !tick.is_firm(pair) && (a.is_piled() || b.is_piled()) =>
            {
                if settled {
                    return;
                }
                let [a, b] = [pair.a, pair.b].map(|id| tick.body(id).hull.half_width());
                Overlap::Allowed((PILE_SINK * tick.scale(pair)).min(a).min(b))
            }
            // A little overlap is allowed: mending a joint turns its bodies after their gaps have
            // been solved, and support may be unable to part a jammed body, which would then meet
            // again and again.
            Some(_)
                if (a.jointed | b.jointed | a.is_piled() | b.is_piled()) && !tick.is_firm(pair) =>
            {
                Overlap::Allowed(OVERLAP * tick.scale(pair))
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

/// Halts all that is joined to a halted one of `ids`, and returns those with the rest.
#[cold]
fn halt_joined(tick: &mut Tick, ids: &[MoverId]) -> Vec<MoverId> {
    let halted = ids.iter().filter(|&&id| tick.movers[id].flight.halted);
    let mut firsts: Vec<_> = halted.filter_map(|&id| tick.joints.assembly_of(id).min()).collect();
    firsts.sort_unstable();
    firsts.dedup();
    let mut all: Vec<_> = firsts.into_iter().flat_map(|id| tick.joints.assembly_of(id)).collect();
    all.iter().for_each(|&id| budget::halt(tick, id));
    all.extend(ids);
    all.sort_unstable_by(|&a, &b| tick.by_state(a, b));
    all.dedup();
    all
}

/// The pairs of a body with a wall or a pad that are swept as a tick begins.
fn most_surroundings(tick: &Tick) -> usize {
    budget::most_pairs(tick.world.bodies().len() / 4)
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
        let roam = |id: MoverId| tick.movers[id].flight.roam(tick.movers[id].radius, tick.dt);
        if roam(pair.a) + roam(pair.b) <= Overlap::LEEWAY * depth {
            return None;
        }
    }
    let [a, b] = tick.solids(tick.oriented(pair));
    sweep::solids(&a, &b, tick.span(), overlap)
}
