//! One game: its tick, the events that change it, and its snapshots.

mod frame;
mod inspect;
mod report;
mod setup;
mod snapshot;
mod testing;
#[cfg(test)]
mod tests;

pub use frame::Frame;
pub use setup::{Setup, StartError};
pub use snapshot::Snapshot;

use crate::message::{Event, Note};
use crate::physics::{BodyId, Stepper};
use crate::script::Host;
use std::rc::Rc;

/// A world and its scripts. The same setup and events give the same bits, on any run.
pub struct Game {
    host: Rc<Host>,
    stepper: Stepper,
}

impl Game {
    /// Changes the game between two ticks. One that cannot be applied changes nothing.
    pub fn apply(&mut self, event: &Event) {
        let host = &self.host;
        host.journal.hit_limit.set(false);
        let refuse = |why| host.journal.note(Note::Refused(why));
        match event {
            Event::Key(_) | Event::Down(_) | Event::Up(_) | Event::Mouse { .. } => host.play(event),
            Event::Reload(changes) => {
                host.reload(changes);
                self.renew_if_worn();
            }
            Event::Set { name, value } => host.tune(name, value.as_ref()).unwrap_or_else(refuse),
            Event::Console(line) => host.run_console(line),
            &Event::Place { body, position, velocity } => {
                host.place_body(BodyId(body), position, velocity);
            }
            Event::Restart { scene } => {
                host.restart(&scene.clone().unwrap_or_else(|| self.scene())).unwrap_or_else(refuse);
            }
        }
    }

    /// Moves the game on by one tick, unless it has finished or its scene could not start.
    pub fn tick(&mut self) {
        self.tick_in_phases(|_| {});
    }

    /// As [`Self::tick`], calling `done` with the name of each phase as it ends.
    pub(crate) fn tick_in_phases(&mut self, mut done: impl FnMut(&'static str)) {
        self.host.journal.hit_limit.set(false);
        if !self.started() || self.finished().is_some() {
            return;
        }
        self.host.deliver_keys();
        done("inputs");
        self.host.gather_contributions();
        done("fields and controllers");
        self.host.move_bodies(&mut self.stepper);
        done("motion");
        self.host.run_ticks();
        done("rules");
    }

    /// For timing the phases of the physics.
    pub(crate) fn stepper(&mut self) -> &mut Stepper {
        &mut self.stepper
    }
}
