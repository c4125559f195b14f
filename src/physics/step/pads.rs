//! Crossing pads. A body is on a pad while it is grounded and its centre is over the disc.

use std::mem::{replace, take};

use super::Step;
use super::agenda::Happening;
use crate::physics::PadEvent;
use crate::physics::memory::Visit;
use crate::physics::mover::{Link, Slot};
use crate::physics::shape::sweep::{Approach, Overlap};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    /// Since this time in the tick.
    On(f64),
    /// The body took off from the pad, and has not come to the ground since.
    Aloft,
    Over,
}

#[derive(Clone, Copy, Debug)]
pub struct LiveVisit {
    pad: u32,
    slot: Slot,
    stage: Stage,
    /// The place of the same mover's visit before this one.
    earlier: Link,
}

impl Step<'_> {
    pub(super) fn load_visits(&mut self) {
        self.visits.clear();
        for place in 0..self.world.0.memory.visits.len() {
            let Visit { pad, body, aloft } = self.world.0.memory.visits[place];
            if let (Some(pad), Some(slot)) = (self.world.pad_index_of(pad), self.wake_by_id(body)) {
                self.set_stage(slot, pad as u32, if aloft { Stage::Aloft } else { Stage::On(0.0) });
            }
        }
    }

    fn visit_of(&self, slot: Slot, pad: u32) -> Option<usize> {
        let earlier = |&place: &usize| self.visits[place].earlier.place();
        let mut places = std::iter::successors(self.movers[slot].last_visit.place(), earlier);
        places.find(|&place| self.visits[place].pad == pad)
    }

    fn stage(&self, slot: Slot, pad: u32) -> Stage {
        self.visit_of(slot, pad).map_or(Stage::Over, |place| self.visits[place].stage)
    }

    fn set_stage(&mut self, slot: Slot, pad: u32, stage: Stage) {
        self.movers[slot].disturbed = true;
        if let Some(place) = self.visit_of(slot, pad) {
            self.visits[place].stage = stage;
        } else {
            let earlier = replace(&mut self.movers[slot].last_visit, Link::to(self.visits.len()));
            self.visits.push(LiveVisit { pad, slot, stage, earlier });
        }
    }

    /// The path of a mover's centre over the ground, as seen from a pad's.
    fn approach(&self, slot: Slot, pad: u32) -> Approach {
        let (mover, pad) = (&self.movers[slot], &self.world.pads()[pad as usize]);
        let course = mover.flight.course(self.now);
        let offset = (course.position.truncate() - pad.centre).extend(0.0);
        let (velocity, acceleration) =
            (course.velocity.with_z(0.0), course.acceleration.with_z(0.0));
        Approach { offset, velocity, acceleration, radius: pad.radius, slack: mover.slack }
    }

    fn is_over(&self, slot: Slot, pad: u32) -> bool {
        let Approach { offset, radius, slack, .. } = self.approach(slot, pad);
        offset.length() <= radius + slack
    }

    /// Foresees a mover's crossings of the pads it is on and those just found near it.
    pub(super) fn foresee_pads(&mut self, slot: Slot) {
        let placed = take(&mut self.movers[slot].placed);
        if placed {
            self.world.0.bodies[self.movers[slot].body].placed = false;
        }
        let grounded = self.movers[slot].flight.grounded();
        for place in 0..self.nearby.pads.len() {
            let pad = self.nearby.pads[place] as u32;
            if placed && grounded && self.is_over(slot, pad) && self.stage(slot, pad) == Stage::Over
            {
                self.set_stage(slot, pad, Stage::On(self.now));
            } else if self.visit_of(slot, pad).is_none() {
                self.foresee_crossing(slot, pad);
            }
        }
        let mut next = self.movers[slot].last_visit;
        while let Some(place) = next.place() {
            let LiveVisit { pad, stage, earlier, .. } = self.visits[place];
            if stage == Stage::Aloft && grounded {
                let back = self.is_over(slot, pad);
                self.set_stage(slot, pad, if back { Stage::On(self.now) } else { Stage::Over });
            }
            self.foresee_crossing(slot, pad);
            next = earlier;
        }
    }

    fn foresee_crossing(&mut self, slot: Slot, pad: u32) {
        let flight = &self.movers[slot].flight;
        if flight.halted || self.world.pads()[pad as usize].removed {
            return;
        }
        let (path, span) = (self.approach(slot, pad), self.dt - self.now);
        let (wait, what) = match (self.stage(slot, pad), flight.grounded()) {
            (Stage::On(_), true) => (path.leaves(span), Happening::Leaving(slot, pad)),
            (Stage::On(_), false) => (Some(0.0), Happening::Leaving(slot, pad)),
            (Stage::Over, true) => {
                (path.enters(span, Overlap::Meets), Happening::Entering(slot, pad))
            }
            (Stage::Over, false) | (Stage::Aloft, _) => return,
        };
        if let Some(wait) = wait {
            self.schedule(wait, what);
        }
    }

    pub(super) fn enter(&mut self, slot: Slot, pad: u32) {
        self.set_stage(slot, pad, Stage::On(self.now));
        let changed = self.tell_pad(slot, pad, PadEvent::Enter);
        self.after_crossing(slot, pad, changed);
    }

    pub(super) fn leave(&mut self, slot: Slot, pad: u32) {
        let took_off = !self.movers[slot].flight.grounded() && self.is_over(slot, pad);
        let stayed = self.stay(slot, pad);
        self.set_stage(slot, pad, if took_off { Stage::Aloft } else { Stage::Over });
        let changed = self.tell_pad(slot, pad, PadEvent::Leave);
        self.after_crossing(slot, pad, stayed || changed);
    }

    /// Tells a pad of the time a body has been on it in this tick, if any.
    fn stay(&mut self, slot: Slot, pad: u32) -> bool {
        match self.stage(slot, pad) {
            Stage::On(since) if since < self.now => {
                self.tell_pad(slot, pad, PadEvent::Stay(self.now - since))
            }
            _ => false,
        }
    }

    /// Says whether the script changed the body.
    fn tell_pad(&mut self, slot: Slot, pad: u32, event: PadEvent) -> bool {
        let (pad, body, time) = (pad as usize, self.movers[slot].body, self.start + self.now);
        if self.movers[slot].removed || self.world.pads()[pad].removed {
            return false;
        }
        self.lend([slot, Slot::FIXED], |scripts, world| scripts.pad(world, pad, body, event, time))
            [0]
        .is_some()
    }

    fn after_crossing(&mut self, slot: Slot, pad: u32, changed: bool) {
        self.strain(slot, 1.0);
        self.spend(1);
        if changed || self.movers[slot].flight.halted {
            self.refresh(&[slot]);
        } else {
            self.foresee_crossing(slot, pad);
        }
    }

    /// Ends the tick for the bodies that are on pads.
    pub(super) fn store_visits(&mut self) {
        let mut visits = self.visits.clone();
        visits.retain(|visit| visit.stage != Stage::Over);
        visits
            .sort_unstable_by(|a, b| a.pad.cmp(&b.pad).then_with(|| self.by_state(a.slot, b.slot)));
        for visit in &visits {
            self.stay(visit.slot, visit.pad);
        }
        let lasting = visits.iter().filter_map(|visit| {
            let (pad, body) = (&self.world.pads()[visit.pad as usize], self.body(visit.slot));
            let aloft = visit.stage == Stage::Aloft;
            (!pad.removed && !body.removed).then_some(Visit { pad: pad.id, body: body.id, aloft })
        });
        self.world.0.memory.visits = lasting.collect();
    }
}
