//! The step's use of the broad phase: filing every body's path as a tick begins, and searching near
//! a path that has changed.

use std::mem::take;

use glam::DVec2;

use super::agenda::Happening;
use super::budget::{self, cost};
use super::ground;
use super::tick::Tick;
use crate::physics::broad::clumps::Clumps;
use crate::physics::broad::{Disc, Nearby, Neighbours, Surroundings};
use crate::physics::flight::Flight;
use crate::physics::glide::Glide;
use crate::physics::ids::MoverId;
use crate::physics::mover::{Mover, Movers};
use crate::physics::prefetch::with_coming;
use crate::physics::tolerances::CONTACT_REACH;
use crate::physics::world::State;
use crate::physics::{World, order};

/// A body that may have walls or pads near it.
#[derive(Clone, Copy)]
pub struct Unclear {
    pub index: u32,
    /// It must become a mover even if no wall or pad is near it.
    pub busy: bool,
}

#[derive(Default)]
pub struct Survey {
    pub neighbours: Neighbours,
    pub surroundings: Surroundings,
    /// As a tick ends, it is filled for the next.
    pub unclear: Vec<Unclear>,
    /// The answers to the latest searches.
    pub pairs: Vec<[u32; 2]>,
    pub found: Vec<u32>,
    pub nearby: Nearby,
}

/// Holds the rest of a mover's path; and for one in a pile, all that it could take as a contact.
#[inline(always)]
pub fn disc_of(mover: &Mover, dt: f64) -> Disc {
    let reach = if mover.is_pinned() { 1.0 + CONTACT_REACH } else { 1.0 };
    Disc::swept(&mover.flight, mover.radius * reach, dt)
}

impl Survey {
    /// Takes in the world's walls and pads, and says whether they have changed.
    pub fn take_surroundings(&mut self, world: &World) -> bool {
        let changed = self.surroundings.update(world);
        if changed {
            self.neighbours.clear_shelf();
        }
        changed
    }

    /// Files every body, and finds the pairs that may meet.
    pub fn file(&mut self, tick: &mut Tick, clumps: &Clumps) {
        self.neighbours.begin(tick.world.bodies().len());
        // The calm bodies are on the shelf, or were filed as the last tick ended.
        let calm = &tick.world.0.calm;
        if !calm.intact {
            self.neighbours.unfile(|index| calm.glides(index));
            self.unclear.retain(|body| calm.glides(body.index as usize));
        }
        clumps.suspects.iter().for_each(|&index| self.neighbours.leave_out(index));
        self.file_other_bodies(tick);
        self.neighbours.withdraw(&clumps.waiting);
        let most = budget::most_pairs(tick.world.bodies().len());
        if self.neighbours.find_pairs(&mut self.pairs, most).is_none() {
            self.ration_pairs(tick, clumps, 2 * most);
        }
    }

    /// Files the bodies that are not calm. Any that is left alone to glide becomes calm.
    fn file_other_bodies(&mut self, tick: &mut Tick) {
        let dt = tick.dt;
        tick.world.0.calm.list_others(tick.world.bodies().len(), &mut self.found);
        for (&index, &coming) in with_coming(&self.found) {
            tick.world.bodies()[coming as usize].prefetch();
            self.neighbours.prefetch(coming as usize);
            self.surroundings.prefetch(coming as usize);
            let State { bodies, calm, .. } = &mut *tick.world.0;
            let (index, body) = (index as usize, &mut bodies[index as usize]);
            let id = tick.movers.id_of(index);
            let (disc, travel, busy, idle) = match id.is_none().then(|| Glide::of(body)).flatten() {
                Some(glide) => {
                    let (reach, idle) =
                        (glide.reach(body, dt), glide.velocity == DVec2::ZERO && body.spin == 0.0);
                    if !glide.kicked && !idle && body.is_left_alone() {
                        glide.account(body, dt);
                        self.neighbours.start_gliding(index, reach);
                        calm.add_gliding(index);
                    }
                    (Disc::new(glide.after(0.5 * dt), reach), glide.velocity, false, idle)
                }
                None if body.removed => {
                    self.neighbours.leave_out(index);
                    continue;
                }
                None if id.is_some() || body.is_resisted() => {
                    let id = tick.wake(index);
                    ground::resist(tick, id);
                    let mover = &tick.movers[id];
                    (disc_of(mover, dt), mover.flight.travel().truncate(), true, false)
                }
                None => {
                    let flight = Flight::of(body, dt);
                    let (disc, busy) = (
                        Disc::swept(&flight, body.hull.radius(), dt),
                        body.placed || flight.may_land(dt),
                    );
                    (disc, flight.travel().truncate(), busy, !busy && flight.is_still())
                }
            };
            if idle && self.neighbours.keep_shelved(index, &tick.world.bodies()[index]) {
                continue;
            }
            self.neighbours.file(index, disc, travel * (0.5 * dt));
            if busy || !self.surroundings.is_clear(index, disc) {
                self.unclear.push(Unclear { index: index as u32, busy });
            }
        }
    }

    /// With too many pairs to list, the bodies that could cause an event take turns to search, and
    /// those whose turn does not come are halted. Unless the true number of such pairs is over half
    /// of `most`, every turn comes; so whether this is called changes no result.
    #[cold]
    fn ration_pairs(&mut self, tick: &mut Tick, clumps: &Clumps, most: usize) {
        let bodies = tick.world.bodies();
        let moves = |&index: &usize| {
            let flight = tick.movers.id_of(index).map(|id| tick.movers[id].flight);
            let still = flight.is_none() && Flight::of(&bodies[index], tick.dt).is_still();
            !still || clumps.suspects.binary_search(&index).is_ok()
        };
        let mut turns: Vec<usize> =
            (0..bodies.len()).filter(|&index| !bodies[index].removed).filter(moves).collect();
        turns.sort_unstable_by(|&a, &b| order::by_state(&bodies[a], &bodies[b]));
        // The turns start somewhere else in each tick.
        let first = (xxhash_rust::xxh3::xxh3_64(&tick.start.to_le_bytes())
            % turns.len().max(1) as u64) as usize;
        turns.rotate_left(first);

        self.pairs.clear();
        let mut left_out = Vec::new();
        for index in turns {
            if self.pairs.len() > most {
                left_out.push(tick.wake(index));
                continue;
            }
            self.neighbours.search(index, |_| false, &mut self.found);
            self.found.sort_unstable();
            self.found.dedup();
            self.pairs.extend(self.found.iter().map(|&other| [index as u32, other]));
        }
        for id in left_out {
            budget::halt(tick, id);
            self.note_path(tick, id);
        }
        self.neighbours.refile();
    }

    /// Files a mover's new path.
    #[inline]
    pub fn note_path(&mut self, tick: &Tick, id: MoverId) {
        let mover = &tick.movers[id];
        if mover.removed {
            self.neighbours.leave_out(mover.body());
        } else {
            self.neighbours.update(mover.body(), disc_of(mover, tick.dt));
        }
    }

    /// Takes the list of the bodies whose discs overlap a mover's. It is given back to `found`.
    #[inline]
    pub fn bodies_near(&mut self, tick: &mut Tick, id: MoverId) -> Vec<u32> {
        let mut found = take(&mut self.found);
        self.neighbours.search(
            tick.movers[id].body(),
            |other| tick.world.0.calm.glides(other),
            &mut found,
        );
        if found.len() > cost::FEW {
            // The count is charged to the budget, so none may be counted twice.
            found.sort_unstable();
            found.dedup();
            charge_sweeps(tick, id, found.len());
        }
        found
    }

    /// Lists in `nearby` the walls and pads that reach into a mover's disc.
    #[inline]
    pub fn search_surroundings(&mut self, tick: &mut Tick, id: MoverId) {
        let body = tick.movers[id].body();
        self.surroundings.search(body, self.neighbours.disc(body), &mut self.nearby);
        charge_sweeps(tick, id, self.nearby.walls.len() + self.nearby.pads.len());
    }

    /// Whether the broad phase has never found a mover near any but the bodies that it has `met`.
    #[inline]
    pub fn has_no_other_neighbour(&self, mover: &Mover, met: u8) -> bool {
        mover.neighbours <= met && !mover.in_contact && !self.neighbours.is_shelved(mover.body())
    }

    /// Asks for the memory that three coming events will need, the latest first. It takes three
    /// stages, since each reads what the one before has loaded.
    #[inline]
    pub fn prefetch_for(&self, all: &Movers, coming: [Option<Happening>; 3]) {
        let movers = |what| match what {
            Some(Happening::Meeting(pair)) => Some([&all[pair.a], &all[pair.b]]),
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
                all.prefetch_id(mover.body());
                self.neighbours.prefetch(mover.body());
                self.surroundings.prefetch(mover.body());
            }
            self.neighbours.prefetch_near(middle(movers), false);
        }
        if let Some(movers) = movers(coming[2]) {
            self.neighbours.prefetch_near(middle(movers), true);
        }
    }
}

#[inline(always)]
fn charge_sweeps(tick: &mut Tick, id: MoverId, count: usize) {
    let each = if tick.movers[id].sphere { cost::SPHERE_SWEEP } else { cost::PRISM_SWEEP };
    budget::charge(tick, id, each * count.saturating_sub(cost::FEW));
}
