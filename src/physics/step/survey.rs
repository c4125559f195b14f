//! The start of a tick: filing every body's path with the broad phase.

use std::mem::take;

use glam::DVec2;

use super::Step;
use crate::physics::Body;
use crate::physics::broad::Disc;
use crate::physics::flight::Flight;
use crate::physics::glide::Glide;
use crate::physics::prefetch::with_coming;
use crate::physics::world::State;

/// A body that may have walls or pads near it.
#[derive(Clone, Copy)]
pub struct Unclear {
    pub index: u32,
    /// It must become a mover even if it has none.
    pub busy: bool,
}

/// How a body stands as a tick begins.
struct Filing {
    disc: Disc,
    travel: DVec2,
    /// It may land, or has a bond or business with a pad.
    busy: bool,
    /// It is not busy, and does not move.
    idle: bool,
}

impl Filing {
    #[inline]
    fn of(flight: &Flight, body: &Body, dt: f64, busy: bool) -> Self {
        let busy = busy || flight.may_land(dt);
        Filing {
            disc: Disc::swept(flight, body.hull.radius(), dt),
            travel: flight.travel().truncate(),
            busy,
            idle: !busy && flight.is_still(),
        }
    }

    #[inline(always)]
    fn of_glide(glide: &Glide, body: &Body, dt: f64) -> Self {
        Filing {
            disc: Disc::new(glide.after(0.5 * dt), glide.reach(body, dt)),
            travel: glide.velocity,
            busy: false,
            idle: glide.velocity == DVec2::ZERO && body.spin == 0.0,
        }
    }
}

impl Step<'_> {
    /// Files every body, and foresees what each will meet that is not a body.
    pub(super) fn survey(&mut self, waiting: &[usize]) {
        let mut unclear = take(self.unclear);
        self.neighbours.begin(self.world.bodies().len());
        // The calm bodies are on the shelf, or were filed as the last tick ended.
        let calm = &self.world.0.calm;
        if !calm.intact {
            self.neighbours.unfile(|index| calm.glides(index));
            unclear.retain(|body| calm.glides(body.index as usize));
        }
        self.file_other_bodies(&mut unclear);
        for Unclear { index, busy } in unclear.drain(..) {
            let index = index as usize;
            self.surroundings.search(index, self.neighbours.disc(index), self.nearby);
            if busy || !self.nearby.walls.is_empty() || !self.nearby.pads.is_empty() {
                let slot = self.wake(index);
                self.foresee_surroundings(slot);
            }
        }
        *self.unclear = unclear;
        self.neighbours.withdraw(waiting);
    }

    /// Any that is left alone to glide becomes calm.
    fn file_other_bodies(&mut self, unclear: &mut Vec<Unclear>) {
        let (State { bodies, calm, .. }, dt) = (&mut *self.world.0, self.dt);
        let (movers, neighbours) = (&*self.movers, &mut *self.neighbours);
        calm.list_others(bodies.len(), self.found);
        for (&index, &coming) in with_coming(self.found) {
            bodies[coming as usize].prefetch();
            neighbours.prefetch(coming as usize);
            self.surroundings.prefetch(coming as usize);
            let (index, body) = (index as usize, &mut bodies[index as usize]);
            let filing = match (movers.slot_of(index), Glide::of(body)) {
                (Some(slot), _) => Filing::of(&movers[slot].flight, body, dt, true),
                (None, Some(glide)) => {
                    let filing = Filing::of_glide(&glide, body, dt);
                    if !glide.kicked && !filing.idle && body.is_left_alone() {
                        glide.account(body, dt);
                        neighbours.start_gliding(index, glide.reach(body, dt));
                        calm.add_gliding(index);
                    }
                    filing
                }
                (None, None) if body.removed => {
                    neighbours.leave_out(index);
                    continue;
                }
                (None, None) => Filing::of(&Flight::of(body, dt), body, dt, body.placed),
            };
            if filing.idle && neighbours.keep_shelved(index, body) {
                continue;
            }
            neighbours.file(index, filing.disc, filing.travel * (0.5 * dt));
            if filing.busy || !self.surroundings.is_clear(index, filing.disc) {
                unclear.push(Unclear { index: index as u32, busy: filing.busy });
            }
        }
    }
}
