//! The commonest rows of a pile, solved several at a time: joints, and contacts that lie in the plane.
//!
//! Batches work in single precision, on a copy of the velocities. Each lane's impulses are in units
//! of its pair's reduced mass, which keeps them in range whatever the masses are. Unused lanes hold
//! the first body, which must be immovable.

use glam::DVec3;
use wide::f32x4;

use super::colouring::Colouring;
use super::contact_batch::{self, ContactBatch, FlatContact};
use super::joint_batch::{self, FlatAxis, FlatJoint, JointBatch, WideAxis};
use super::lanes::LANES;
use super::{SolverBody, Velocity};

#[derive(Default)]
pub struct Batches {
    batches: Vec<ContactBatch>,
    /// Beside `batches`: the unit of each lane's impulses.
    units: Vec<[f64; LANES]>,
    contact_places: Colouring,
    joints: Vec<JointBatch>,
    axes: Vec<WideAxis>,
    joint_places: Colouring,
    /// By joint: the unit of its impulses.
    joint_units: Vec<f64>,
    /// The length of a substep.
    step: f32,
    /// By body: its velocity as x, y and spin; the sum of those over the substeps so far; and its
    /// velocity one substep ago.
    velocities: Vec<f32x4>,
    travel: Vec<f32x4>,
    before: Vec<f32x4>,
}

#[inline(always)]
fn narrowed(&Velocity { linear, spin }: &Velocity) -> f32x4 {
    f32x4::from([linear.x as f32, linear.y as f32, spin as f32, 0.0])
}

#[inline(always)]
fn widened(vector: f32x4) -> Velocity {
    let [x, y, spin, _] = vector.to_array();
    Velocity { linear: DVec3::new(x.into(), y.into(), 0.0), spin: spin.into() }
}

impl Batches {
    /// Gives each contact a place in a blank batch. Each is given as its bodies, and its points.
    #[inline(always)]
    pub fn colour(&mut self, pairs: impl Iterator<Item = ([u32; 2], u8)>, bodies: &[SolverBody]) {
        self.contact_places.find(pairs, bodies);
        self.batches.resize(self.contact_places.sorts.len(), ContactBatch::default());
        self.units.resize(self.batches.len(), [0.0; LANES]);
    }

    /// Puts the contacts that were coloured in their places.
    #[inline(always)]
    pub fn fill(&mut self, contacts: impl Iterator<Item = FlatContact>, bodies: &[SolverBody]) {
        for (nth, contact) in contacts.enumerate() {
            let (batch, lane) = self.contact_places.place(nth);
            self.units[batch][lane] = self.batches[batch].fill(lane, &contact, bodies);
        }
    }

    /// Gives each joint a place. Each is given as its bodies, and the number of its axes.
    #[inline(always)]
    pub fn colour_joints(
        &mut self,
        pairs: impl Iterator<Item = ([u32; 2], u8)>,
        bodies: &[SolverBody],
        step: f64,
    ) {
        self.joint_places.find(pairs, bodies);
        self.joints.resize(self.joint_places.sorts.len(), JointBatch::default());
        let mut total = 0;
        for (batch, &count) in self.joints.iter_mut().zip(&self.joint_places.sorts) {
            batch.axes = total..total + usize::from(count);
            total = batch.axes.end;
        }
        self.axes.clear();
        self.axes.resize(total, WideAxis::default());
        self.joint_units.resize(self.joint_places.places.len(), 0.0);
        self.step = step as f32;
    }

    /// Puts a joint in its place, and returns a function to call with each of its axes.
    #[inline(always)]
    pub fn fill_joint<'a>(
        &'a mut self,
        nth: usize,
        joint: &FlatJoint,
        bodies: &[SolverBody],
    ) -> impl FnMut(&FlatAxis) + use<'a> {
        let (batch, lane) = self.joint_places.place(nth);
        let (unit, apart) = (self.joints[batch].fill(lane, joint, bodies), joint.apart);
        self.joint_units[nth] = unit;
        let mut axes = self.axes[self.joints[batch].axes.clone()].iter_mut();
        #[inline(always)]
        move |axis| {
            if let Some(wide) = axes.next() {
                wide.fill(lane, axis, apart, unit);
            }
        }
    }

    /// A joint's impulses in the last substep, and the size of all that it has borne.
    #[inline(always)]
    pub fn joint_impulses(&self, nth: usize) -> (impl Iterator<Item = f64>, f64) {
        let ((batch, lane), unit) = (self.joint_places.place(nth), self.joint_units[nth]);
        let (batch, impulse) =
            (&self.joints[batch], move |axis: &WideAxis| axis.impulse(lane) * unit);
        (self.axes[batch.axes.clone()].iter().map(impulse), batch.borne(lane) * unit)
    }

    /// Adds to the offset of a joint's first axis.
    pub fn shift_joint(&mut self, nth: usize, by: f64) {
        let (batch, lane) = self.joint_places.place(nth);
        self.axes[self.joints[batch].axes.start].shift(lane, by);
    }

    /// Lets each joint keep the stretch that the substeps left it, when it is mended.
    pub fn keep_stretch(&mut self) {
        joint_batch::keep_stretch(&self.joints, &mut self.axes, &self.travel, self.step);
    }

    /// Changes the paths that the bodies hold, so that each joint in turn ends the `span` with no error.
    pub fn mend_joints(&mut self, bodies: &mut [SolverBody], span: f64) {
        self.run(bodies, |all| {
            joint_batch::mend(&all.joints, &all.axes, &mut all.velocities, span as f32);
        });
    }

    pub fn clear(&mut self) {
        self.batches.clear();
        self.joints.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.batches.is_empty() && self.joints.is_empty()
    }

    /// Applies to the bodies the impulses that the batches were filled with.
    pub fn start(&mut self, bodies: &mut [SolverBody]) {
        self.travel.clear();
        self.travel.resize(bodies.len().next_power_of_two(), f32x4::ZERO);
        self.velocities.clone_from(&self.travel);
        self.run(bodies, |all| {
            all.iterate_joints(false);
            contact_batch::start(&mut all.batches, &mut all.velocities);
        });
    }

    /// Solves every joint and contact once, as one substep.
    pub fn iterate(&mut self, bodies: &mut [SolverBody]) {
        self.run(bodies, Self::substep);
    }

    fn iterate_joints(&mut self, solves: bool) {
        let Self { joints, axes, velocities, travel, step, .. } = self;
        joint_batch::iterate(joints, axes, velocities, travel, *step, solves);
    }

    fn substep(&mut self) {
        self.iterate_joints(true);
        contact_batch::iterate(&mut self.batches, &mut self.velocities);
        for (travel, velocity) in self.travel.iter_mut().zip(&self.velocities) {
            *travel += *velocity;
        }
    }

    /// Runs `count` substeps of bodies that nothing else acts on and that stay level, without leaving
    /// single precision. `before` has their velocities before the first, and is given their means.
    pub fn run_alone(&mut self, count: usize, bodies: &mut [SolverBody], before: &mut [Velocity]) {
        self.copy_velocities(bodies);
        self.before.clear();
        self.before.extend(before.iter().map(narrowed));
        self.substep();
        for _ in 1..count {
            for (now, before) in self.velocities.iter_mut().zip(&mut self.before) {
                *now += *now - std::mem::replace(before, *now);
            }
            self.substep();
        }
        let share = (count as f32).recip();
        for (((body, before), &end), &travel) in
            bodies.iter_mut().zip(before).zip(&self.velocities).zip(&self.travel)
        {
            if body.inverse_mass.is_movable() {
                let start = narrowed(before);
                body.velocity = *before + widened(end - start);
                *before = *before + widened(travel * share - start);
            }
        }
    }

    #[inline(always)]
    fn copy_velocities(&mut self, bodies: &[SolverBody]) {
        self.velocities
            .iter_mut()
            .zip(bodies)
            .for_each(|(copy, body)| *copy = narrowed(&body.velocity));
    }

    /// Gives the bodies the changes that `pass` makes to the copy of their velocities.
    #[inline(always)]
    fn run(&mut self, bodies: &mut [SolverBody], pass: impl FnOnce(&mut Self)) {
        if self.is_empty() {
            return;
        }
        self.copy_velocities(bodies);
        pass(self);
        for (body, &after) in bodies.iter_mut().zip(&self.velocities) {
            body.velocity = body.velocity + widened(after - narrowed(&body.velocity));
        }
    }

    /// The sum over all rows of the whole impulse times the rate at which the last substep left the
    /// bodies parting.
    pub fn work(&self) -> f64 {
        contact_batch::work(&self.batches, &self.units, &self.velocities)
    }

    /// A contact's impulses in the last substep, and the sum of those along its normal in all.
    #[inline]
    pub fn contact_impulses(&self, contact: usize) -> ([f64; 3], f64) {
        let (batch, lane) = self.contact_places.place(contact);
        self.batches[batch].impulses(lane, self.units[batch][lane])
    }
}
