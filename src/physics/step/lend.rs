//! Calling scripts in the middle of a step.
//!
//! The world holds every body as it was at the start of the tick. For the length of a call the
//! bodies that it names are brought up to date there, and then put back.

use glam::DVec3;

use super::Step;
use crate::physics::flight::Flight;
use crate::physics::mover::Slot;
use crate::physics::{Answer, Hit, Scripts, World};

/// What a body held before it was brought up to date.
struct Loan {
    position: DVec3,
    velocity: DVec3,
    angle: f64,
    spin: f64,
    collision: DVec3,
}

impl Step<'_> {
    /// Asks for the law of a hit between two movers.
    #[inline]
    pub(super) fn ask(&mut self, slots: [Slot; 2], hit: &Hit) -> Answer {
        self.scripts.formula(hit).unwrap_or_else(|| {
            let loans = slots.map(|slot| self.bring_up(slot));
            let answer = self.scripts.law(self.world, hit);
            slots.into_iter().zip(loans).for_each(|(slot, loan)| self.put_back(slot, loan));
            answer
        })
    }

    /// For a call that may change the bodies. Returns those that it did.
    pub(super) fn lend(
        &mut self,
        slots: [Slot; 2],
        call: impl FnOnce(&mut dyn Scripts, &mut World),
    ) -> [Option<Slot>; 2] {
        let loans = slots.map(|slot| self.bring_up(slot));
        call(self.scripts, self.world);
        let changed =
            slots.map(|slot| (slot != Slot::FIXED && self.take_changes(slot)).then_some(slot));
        slots.into_iter().zip(loans).for_each(|(slot, loan)| self.put_back(slot, loan));
        changed
    }

    #[inline]
    fn bring_up(&mut self, slot: Slot) -> Option<Loan> {
        let mover = &self.movers[slot];
        let body = self.world.0.bodies.get_mut(mover.body)?;
        let collision = body.contributions.collision;
        let loan = Loan {
            position: body.position,
            velocity: body.velocity,
            angle: body.angle,
            spin: body.spin,
            collision,
        };
        mover.flight_at(self.now).place(body);
        self.world.0.index.moved(mover.body);
        Some(loan)
    }

    #[inline]
    fn put_back(&mut self, slot: Slot, loan: Option<Loan>) {
        let Some(loan) = loan else { return };
        let index = self.movers[slot].body;
        let body = &mut self.world.0.bodies[index];
        (body.position, body.velocity, body.angle, body.spin) =
            (loan.position, loan.velocity, loan.angle, loan.spin);
        // The end of the step counts a script's impulses along with the rest.
        body.contributions.collision = loan.collision;
        self.world.0.index.moved(index);
    }

    /// Takes over whatever a script has done to a body, and says whether it did anything.
    fn take_changes(&mut self, slot: Slot) -> bool {
        let mover = &mut self.movers[slot];
        let body = &self.world.0.bodies[mover.body];
        let shown = mover.flight_at(self.now);
        let drift = if body.position == shown.position { shown.drift } else { DVec3::ZERO };
        mover.jumped |= body.position != shown.position;
        (mover.placed, mover.reacts) = (body.placed, body.reacts);
        let flight = Flight {
            position: body.position,
            velocity: body.velocity,
            angle: body.angle,
            spin: body.spin,
            drift,
            ..shown
        };
        let changed = flight != shown || !mover.is_like(body);
        if changed {
            mover.flight = flight;
            mover.become_like(body);
        }
        changed
    }
}
