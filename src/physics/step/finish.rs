//! The end of a step: every body is left where its path has taken it.

use glam::DVec3;

use super::Step;
use super::survey::Unclear;
use crate::physics::flight::Flight;
use crate::physics::glide::Glide;
use crate::physics::prefetch::{prefetch_at, with_coming};
use crate::physics::world::State;

/// How many bodies ahead the quick pass over the calm ones asks for memory.
const CALM_AHEAD: usize = 32;

impl Step<'_> {
    pub(super) fn finish(&mut self, waiting: &[usize]) {
        self.now = self.dt;
        self.store_visits();
        self.store_bonds();
        let state = &mut *self.world.0;
        for mover in self.movers.iter().filter(|mover| mover.disturbed) {
            self.neighbours.leave_out(mover.body);
        }
        let parting = self.movers.iter().filter(|mover| mover.suspect).map(|mover| mover.body);
        let suspects = &mut state.memory.suspects;
        suspects.extend(parting.chain(waiting.iter().copied()).map(|index| state.bodies[index].id));
        suspects.sort_unstable();

        self.move_other_bodies();
        self.neighbours.end(self.world.bodies());
        self.move_gliding_bodies();
        let state = &mut *self.world.0;
        state.index.clear();
        (state.calm.mid_tick, state.calm.intact) = (false, true);
    }

    /// Each is filed for the next tick too, so that it is fetched from memory just once.
    #[inline(never)] // It needs all the registers.
    fn move_gliding_bodies(&mut self) {
        let (State { bodies, calm, .. }, dt) = (&mut *self.world.0, self.dt);
        let (bodies, neighbours) = (&mut bodies[..], &mut *self.neighbours);
        let (surroundings, unclear) = (&*self.surroundings, &mut *self.unclear);
        calm.for_each_gliding(|index| {
            prefetch_at(bodies, index + CALM_AHEAD);
            let body = &mut bodies[index];
            let glide = Glide::of_calm(body);
            glide.advance(body, dt);
            let disc = neighbours.glide_on(index, glide.after(1.5 * dt));
            if !surroundings.is_clear(index, disc) {
                unclear.push(Unclear { index: index as u32, busy: false });
            }
        });
    }

    /// Any that has been left alone on the shelf becomes calm.
    fn move_other_bodies(&mut self) {
        let (State { bodies, calm, .. }, dt) = (&mut *self.world.0, self.dt);
        let movers = &*self.movers;
        calm.list_others(bodies.len(), self.found);
        for (&index, &coming) in with_coming(self.found) {
            bodies[coming as usize].prefetch();
            movers.slot_of(coming as usize).inspect(|&slot| movers[slot].prefetch());
            let (index, body) = (index as usize, &mut bodies[index as usize]);
            if let Some(slot) = movers.slot_of(index) {
                movers[slot].finish(body, dt);
                continue;
            }
            if self.neighbours.is_shelved(index)
                && body.is_left_alone()
                && body.velocity == DVec3::ZERO
            {
                calm.add_resting(index);
            }
            match Glide::of(body) {
                Some(glide) => {
                    glide.account(body, dt);
                    glide.advance(body, dt);
                }
                None if body.removed => {}
                None => Flight::of(body, dt).at(dt).finish(body, dt),
            }
        }
    }
}
