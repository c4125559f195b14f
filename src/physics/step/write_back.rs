//! The end of a step: every body is left where its path has taken it.

use glam::DVec3;

use super::survey::{Survey, Unclear};
use super::tick::Tick;
use crate::physics::flight::Flight;
use crate::physics::glide::Glide;
use crate::physics::mover::{Mover, Movers};
use crate::physics::prefetch::{prefetch_at, with_coming};
use crate::physics::world::State;

/// How many bodies ahead the quick pass over the calm ones asks for memory.
const CALM_AHEAD: usize = 32;

/// The `waiting` bodies are suspects again in the next tick.
pub fn move_bodies(survey: &mut Survey, tick: &mut Tick, waiting: &[usize]) {
    let state = &mut *tick.world.0;
    for mover in tick.movers.iter().filter(|mover| mover.disturbed) {
        survey.neighbours.leave_out(mover.body());
    }
    let parting = tick.movers.iter().filter(|mover| mover.suspect).map(Mover::body);
    let suspects = &mut state.memory.suspects;
    suspects.extend(parting.chain(waiting.iter().copied()).map(|index| state.bodies[index].id));
    suspects.sort_unstable();

    move_other_bodies(survey, state, tick.movers, tick.dt);
    survey.neighbours.end(&state.bodies);
    move_gliding_bodies(survey, state, tick.dt);
    state.index.clear();
    (state.calm.mid_tick, state.calm.intact) = (false, true);
}

/// Moves the calm bodies that glide. Each is filed for the next tick too, so that it is fetched
/// from memory just once.
#[inline(never)] // It needs all the registers.
fn move_gliding_bodies(survey: &mut Survey, State { bodies, calm, .. }: &mut State, dt: f64) {
    let (bodies, Survey { neighbours, surroundings, unclear, .. }) = (&mut bodies[..], survey);
    calm.for_each_gliding(|index| {
        prefetch_at(bodies, index + CALM_AHEAD);
        let body = &mut bodies[index];
        Glide::of_calm(body).advance(body, dt);
        let disc = neighbours.glide_on(index, Glide::of_calm(body).after(0.5 * dt));
        if !surroundings.is_clear(index, disc) {
            unclear.push(Unclear { index: index as u32, busy: false });
        }
    });
}

/// Moves the bodies that are not calm. Any that has been left alone on the shelf becomes calm.
fn move_other_bodies(
    survey: &mut Survey,
    State { bodies, calm, .. }: &mut State,
    movers: &Movers,
    dt: f64,
) {
    calm.list_others(bodies.len(), &mut survey.found);
    for (&index, &coming) in with_coming(&survey.found) {
        bodies[coming as usize].prefetch();
        movers.id_of(coming as usize).inspect(|&id| movers[id].prefetch());
        let (index, body) = (index as usize, &mut bodies[index as usize]);
        if let Some(id) = movers.id_of(index) {
            movers[id].finish(body, dt);
            continue;
        }
        if survey.neighbours.is_shelved(index)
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
