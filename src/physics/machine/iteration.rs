//! Joints that are left to iteration, as the contacts of a large pile are.
//!
//! Each then acts as a damped spring, as stiff as a substep can follow: it gives by an amount that
//! falls with the square of their number. An error that its load does not account for, as a script's
//! `set` can make, is kept from that spring and mended by drift, so it gives no speed.

use glam::{DVec2, DVec3};

use super::{Machine, Member, ends};
use crate::physics::axis::{Axis, Rule, speed_within};
use crate::physics::solver::{Batches, FlatAxis, FlatJoint, Guide, Solver, Velocity, force};
use crate::physics::tolerances::{MAX_GIVE, OVERLAP, UNNOTICED, VISIBLE};
use crate::physics::{Frame, JointKind};

/// The share of its stretch that a joint takes up in a substep, and its softness over its inverse
/// mass. With a pull of more than twice the softness, a net shakes itself apart. The less both are,
/// the more it is damped; at five times these, a loaded net bounces higher than it fell from.
const PULL: f64 = 0.15;
const SOFTNESS: f64 = 0.1;

/// A stretch of up to so many times what its last load would give is taken as a joint's own.
const STRETCH_MARGIN: f64 = 4.0;

/// The stretch that a load is expected to give is that in the weakest direction, and so up to this
/// many times too much.
const ESTIMATE_MARGIN: f64 = 3.0;

/// The budget of joint substeps in a tick for one machine, and the fewest and most substeps. A
/// tangled machine, which is never mended as a whole, may have twice the most.
const JOINT_WORK: f64 = 30_000.0;
const SUBSTEPS: (f64, f64) = (6.0, 24.0);

impl Machine {
    /// The fewest substeps in a tick. It sets the joints' stiffness, so it must not follow their load:
    /// a spring that stiffened as it stretched would give back more than it took.
    pub fn least_substeps(&self) -> f64 {
        let most = if self.tangled { 2.0 * SUBSTEPS.1 } else { SUBSTEPS.1 };
        (JOINT_WORK / self.members.len() as f64).clamp(SUBSTEPS.0, most).floor()
    }

    /// Whether iteration would hold every joint well enough, under the last loads. It never does a
    /// weld or a loop: a frame that is held by springs rings, and each impact on it feeds that.
    pub fn can_be_iterated(&self, solver: &Solver, dt: f64) -> bool {
        let compliance = SOFTNESS / PULL * (dt / self.least_substeps()).powi(2);
        self.members.iter().all(|member| {
            let stretch = member.load() * member.inverse_mass(solver) * compliance;
            let is_frame =
                member.assembly.loops > 0 || matches!(member.joint.kind, JointKind::Weld);
            !is_frame && stretch <= ESTIMATE_MARGIN * member.allowed_gap()
        })
    }

    /// Puts the joints in `batches`, for substeps of `step` that last for `span` of a tick of `dt`.
    pub fn pack(&mut self, batches: &mut Batches, solver: &Solver, [step, span, dt]: [f64; 3]) {
        let pairs = self.members.iter().map(|member| (member.bodies, member.joint.axis_count()));
        batches.colour_joints(pairs, &solver.bodies, step);
        let pace = self.least_substeps() / dt;
        let timing = Timing { step, span, pull: PULL * pace, softness: SOFTNESS / (pace * step) };
        let mut widest = VISIBLE;
        (self.untrue, self.widest) = (false, None);
        for (nth, member) in self.members.iter().enumerate() {
            let mut add = batches.fill_joint(nth, &member.flat_joint(&self.frames), &solver.bodies);
            let [a, b] = ends(&solver.bodies, member.bodies).map(|body| &body.inverse_mass);
            let (mut forces, lightest) = (member.forces.iter(), member.inverse_mass(solver));
            let mut first = None;
            member.axes(
                &self.frames,
                #[inline(always)]
                |axis| {
                    let (force, linear) =
                        (*forces.next().unwrap_or(&0.0), axis.jacobian.direction != DVec3::ZERO);
                    let inverse_mass = axis.jacobian.inverse_mass(a, b);
                    let most = if linear { lightest.max(inverse_mass) } else { inverse_mass };
                    let mut flat = member.flat_axis(&axis, force, [inverse_mass, most], &timing);
                    if linear
                        && member.joint.kind.is_pin()
                        && let Some(first) = first.replace(axis.jacobian)
                    {
                        // The two axes of a pin are one spring, which turns with its bodies.
                        let [x, y] = [first.arms, axis.jacobian.arms];
                        let coupling = a.spin * x[0] * y[0] + b.spin * x[1] * y[1];
                        flat.shared_softness = timing.softness * coupling;
                    }
                    self.untrue |= flat.error.abs() * member.unit(&axis) > OVERLAP * member.size;
                    let gap = (flat.allowed.0 - axis.offset).max(axis.offset - flat.allowed.1);
                    if linear && gap > widest * member.size {
                        (widest, self.widest) = (gap / member.size, Some((member.joint.id, gap)));
                    }
                    add(&flat);
                },
            );
        }
    }

    /// After the last substep: keeps the forces and the loads, and changes the lengths by the winches.
    /// `paths` are the bodies' mean velocities.
    pub fn unpack(
        &mut self,
        batches: &mut Batches,
        solver: &mut Solver,
        paths: &[Velocity],
        [step, span]: [f64; 2],
    ) {
        let per_second = step.recip();
        for (nth, member) in self.members.iter_mut().enumerate() {
            let (impulses, borne) = batches.joint_impulses(nth);
            for (kept, impulse) in member.forces.iter_mut().zip(impulses) {
                *kept = force(impulse, per_second);
            }
            member.borne += force(borne, 1.0);
            for body in member.bodies {
                solver.origins[body as usize].load += member.borne;
            }
            member.stretching = member.forces;
            let winch = member.joint.winch;
            if winch.speed != 0.0 || winch.force.is_finite() {
                // Single precision may leave a slipping winch a little short of its force.
                member.slipped = member.forces[0].abs() >= (1.0 - OVERLAP) * winch.force;
                let end = |body: u32| self.frames[body as usize].after(&paths[body as usize], span);
                member.wind(member.bodies.map(end), span);
                batches.shift_joint(nth, member.paid_out - winch.speed * span);
            }
        }
    }

    /// Whether the paths that the solver's bodies hold leave any joint more open than is allowed.
    pub fn ends_open(&mut self, solver: &Solver, span: f64) -> bool {
        self.find_end_frames(solver, span);
        let gap = |member: &Member| member.joint.gap(ends(&self.end_frames, member.bodies));
        self.members.iter().any(|member| gap(member) > member.allowed_gap())
    }
}

struct Timing {
    step: f64,
    span: f64,
    /// [`PULL`] and [`SOFTNESS`], for a substep of `step`.
    pull: f64,
    softness: f64,
}

impl Member {
    /// Roughly the last force that held its ends together.
    #[inline(always)]
    fn load(&self) -> f64 {
        self.forces[0].abs() + if self.joint.kind.is_pin() { self.forces[1].abs() } else { 0.0 }
    }

    /// An upper bound on its inverse effective mass, in any direction.
    #[inline(always)]
    fn inverse_mass(&self, solver: &Solver) -> f64 {
        let [a, b] = ends(&solver.bodies, self.bodies).map(|body| &body.inverse_mass);
        let [on_a, on_b] = self.joint.anchors.map(DVec2::length_squared);
        (a.linear.x + b.linear.x) + (a.spin * on_a + b.spin * on_b)
    }

    /// Gaps add up along a chain, and a loop that gives a little sags a lot.
    #[inline(always)]
    fn allowed_gap(&self) -> f64 {
        let in_tree = (6.0 / f64::from(self.assembly.bodies)).min(0.6) * VISIBLE;
        self.size * if self.assembly.loops > 0 { MAX_GIVE } else { in_tree.max(MAX_GIVE) }
    }

    #[inline(always)]
    fn flat_joint(&self, frames: &[Frame]) -> FlatJoint {
        let guide = match self.joint.kind {
            JointKind::Slider { .. } | JointKind::Wheel { .. } => Guide::Rail,
            kind if kind.length().is_some() => Guide::Line,
            _ => Guide::World,
        };
        let linkage = self.joint.linkage(ends(frames, self.bodies));
        FlatJoint { bodies: self.bodies, guide, levers: linkage.levers, apart: linkage.apart }
    }

    /// `inverse_mass` is that along the axis, and the greatest in any direction.
    #[inline(always)]
    fn flat_axis(
        &self,
        axis: &Axis,
        force: f64,
        inverse_mass: [f64; 2],
        timing: &Timing,
    ) -> FlatAxis {
        let Timing { step, span, pull, softness } = *timing;
        let (endless, limits) = (f64::INFINITY, self.limits(axis, step));
        let free = FlatAxis {
            jacobian: axis.jacobian,
            stretch: axis.offset,
            limits,
            allowed: (-endless, endless),
            impulse: (force * step).min(limits.1).max(limits.0),
            ..FlatAxis::default()
        };
        match axis.rule {
            Rule::Hold { one_sided, speed, .. } => {
                let load = if one_sided { force } else { self.load().max(force.abs()) };
                let most = STRETCH_MARGIN * load * softness * inverse_mass[1] * (step / pull)
                    + UNNOTICED * self.size / self.unit(axis);
                let stretch = axis.offset.max(-most).min(if one_sided { endless } else { most });
                FlatAxis {
                    stretch,
                    error: axis.offset - stretch,
                    growth: speed * step,
                    speed: -speed,
                    pulls: [pull, if one_sided { step.recip() } else { pull }],
                    softness: softness * inverse_mass[0],
                    allowed: (0.0, if one_sided { endless } else { 0.0 }),
                    ..free
                }
            }
            Rule::Motor { speed, stops, .. } => {
                FlatAxis { speed: speed_within(speed, stops, axis.offset, span), ..free }
            }
            Rule::Spring { stiffness, damping } => {
                let gain = (stiffness * step + damping).max(f64::MIN_POSITIVE.sqrt());
                FlatAxis { pulls: [stiffness / gain; 2], softness: (gain * step).recip(), ..free }
            }
        }
    }
}
