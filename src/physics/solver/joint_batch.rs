//! Joints side by side, for iteration. Each substep turns a joint's axes to where its bodies have
//! got to, and solves them in turn.

use std::ops::Range;

use glam::DVec2;
use wide::f32x4;

use super::lanes::{LANES, Lanes, Motion};
use super::{Jacobian, SolverBody};

/// What the directions of a joint's axes turn with.
#[derive(Clone, Copy, PartialEq)]
pub enum Guide {
    World,
    /// The second body.
    Rail,
    /// The line between the anchors.
    Line,
}

pub struct FlatJoint {
    pub bodies: [u32; 2],
    pub guide: Guide,
    /// From each centre to its anchor, and from the second anchor to the first.
    pub levers: [DVec2; 2],
    pub apart: DVec2,
}

/// Its impulse in a substep brings its rate to `speed`, less a pull times its stretch, less
/// `softness` times that impulse.
#[derive(Clone, Copy, Default)]
pub struct FlatAxis {
    pub jacobian: Jacobian,
    /// Its offset is the sum of these. The error gives no speed, and is left to mending.
    pub stretch: f64,
    pub error: f64,
    /// What each substep adds to the stretch, as a winch does.
    pub growth: f64,
    pub speed: f64,
    /// For a stretch under zero, and over.
    pub pulls: [f64; 2],
    pub softness: f64,
    /// The softness that couples it with its joint's first axis, both ways.
    pub shared_softness: f64,
    pub limits: (f64, f64),
    /// The offsets that need no mending.
    pub allowed: (f64, f64),
    pub impulse: f64,
}

#[derive(Clone, Copy, Default)]
pub struct WideAxis {
    /// As the span began.
    direction: [Lanes; 2],
    /// The arms of a pure couple.
    couple: [Lanes; 2],
    /// The stretch, but for the parts that follow the anchors and the angles.
    base: Lanes,
    error: Lanes,
    growth: Lanes,
    speed: Lanes,
    pulls: [Lanes; 2],
    softness: Lanes,
    shared_softness: Lanes,
    limits: [Lanes; 2],
    allowed: [Lanes; 2],
    impulse: Lanes,
}

#[derive(Clone, Default)]
pub struct JointBatch {
    bodies: [[u32; LANES]; 2],
    /// Its part of the list of axes.
    pub axes: Range<usize>,
    /// False if every lever is zero, as in a net of rods.
    levered: bool,
    inverse_mass: [Lanes; 2],
    inverse_inertia: [Lanes; 2],
    levers: [[Lanes; 2]; 2],
    apart: [Lanes; 2],
    /// One in the lanes that a rail guides, and in those that the line does.
    rail: Lanes,
    line: Lanes,
    /// The impulse of the last substep, and the sum of those along x and y.
    given: Wrench,
    borne: [Lanes; 2],
}

/// An impulse along x and y and its moment about each body; or the Jacobian that gives those.
#[derive(Clone, Copy, Default)]
struct Wrench([Lanes; 4]);

/// Where the joints are after some travel.
struct Pose {
    angles: [Lanes; 2],
    levers: [[Lanes; 2]; 2],
    apart: [Lanes; 2],
    /// How the directions have turned.
    turn: [Lanes; 2],
}

/// One substep of length `step`. `travel` is the sum of the velocities in the earlier ones. Unless it
/// `solves`, it only applies the impulses as they are.
#[multiversion::multiversion(targets("x86_64+avx2"))]
pub fn iterate(
    batches: &mut [JointBatch],
    axes: &mut [WideAxis],
    velocities: &mut [f32x4],
    travel: &[f32x4],
    step: f32,
    solves: bool,
) {
    for batch in batches {
        let pose = batch.pose(&Motion::gather(travel, &batch.bodies), step);
        let mut motion = Motion::gather(velocities, &batch.bodies);
        let axes = &mut axes[batch.axes.clone()];
        let mut given = Wrench::default();
        for axis in axes.iter() {
            given = given.plus(&pose.jacobian(axis), axis.impulse);
        }
        batch.push(&mut motion, &given.plus(&batch.given, -Lanes::ONE));
        batch.given = given;
        if solves {
            batch.solve(axes, &pose, &mut motion);
        }
        motion.scatter(velocities, &batch.bodies);
    }
}

/// Lets each axis keep the stretch that the `paths` end it with, after `span`.
#[multiversion::multiversion(targets("x86_64+avx2"))]
pub fn keep_stretch(batches: &[JointBatch], axes: &mut [WideAxis], paths: &[f32x4], span: f32) {
    for batch in batches {
        let pose = batch.pose(&Motion::gather(paths, &batch.bodies), span);
        for axis in &mut axes[batch.axes.clone()] {
            let stretch = pose.stretch(axis, &pose.jacobian(axis));
            axis.allowed = [axis.allowed[0].min(stretch), axis.allowed[1].max(stretch)];
        }
    }
}

/// Changes the `paths`, which last for `span`, so that each joint in turn ends with no error.
#[multiversion::multiversion(targets("x86_64+avx2"))]
pub fn mend(batches: &[JointBatch], axes: &[WideAxis], paths: &mut [f32x4], span: f32) {
    let per_span = Lanes::splat(span.recip());
    for batch in batches {
        let mut motion = Motion::gather(paths, &batch.bodies);
        let (pose, start) = (batch.pose(&motion, span), motion);
        for axis in &axes[batch.axes.clone()] {
            let jacobian = pose.jacobian(axis);
            let moved = (jacobian.rate(&motion) - jacobian.rate(&start)) * Lanes::splat(span);
            let offset = pose.stretch(axis, &jacobian) + axis.error + moved;
            let error = offset.max(axis.allowed[0]).min(axis.allowed[1]) - offset;
            let distance = error.abs() * dot(axis.direction, axis.direction);
            // Turning a lever can close only a gap that is short beside it.
            let share = |lever| {
                let square = dot(lever, lever);
                let wide = (square + distance * distance).recip_or_zero();
                distance.if_positive(square * wide, Lanes::ONE)
            };
            let [x, y, a, b] = jacobian.0;
            let push = Wrench([x, y, a * share(pose.levers[0]), b * share(pose.levers[1])]);
            let impulse = error * per_span * batch.coupling(&jacobian, &push).recip_or_zero();
            batch.push(&mut motion, &Wrench::default().plus(&push, impulse));
        }
        motion.scatter(paths, &batch.bodies);
    }
}

impl JointBatch {
    /// Returns the unit of the joint's impulses.
    #[inline(always)]
    pub fn fill(&mut self, lane: usize, joint: &FlatJoint, bodies: &[SolverBody]) -> f64 {
        let inverse = joint.bodies.map(|body| &bodies[body as usize].inverse_mass);
        let unit = (inverse[0].linear.x + inverse[1].linear.x).recip();
        for (side, inverse) in inverse.iter().enumerate() {
            self.bodies[side][lane] = joint.bodies[side];
            self.inverse_mass[side].0[lane] = (inverse.linear.x * unit) as f32;
            self.inverse_inertia[side].0[lane] = (inverse.spin * unit) as f32;
            set(&mut self.levers[side], lane, joint.levers[side].into());
        }
        set(&mut self.apart, lane, joint.apart.into());
        self.line.0[lane] = f32::from(joint.guide == Guide::Line);
        self.rail.0[lane] = f32::from(joint.guide == Guide::Rail);
        self.levered |= joint.levers != [DVec2::ZERO; 2] || joint.guide == Guide::Rail;
        unit
    }

    /// The size of the whole impulse that a joint has borne.
    #[inline(always)]
    pub fn borne(&self, lane: usize) -> f64 {
        DVec2::from(self.borne.map(|part| f64::from(part.0[lane]))).length()
    }

    #[inline(always)]
    fn pose(&self, travel: &Motion, time: f32) -> Pose {
        let time = Lanes::splat(time);
        let angles = [travel.spin[0] * time, travel.spin[1] * time];
        let mut apart = [
            self.apart[0] + (travel.x[0] - travel.x[1]) * time,
            self.apart[1] + (travel.y[0] - travel.y[1]) * time,
        ];
        let (mut levers, mut turn) = (self.levers, [Lanes::ONE, Lanes::ZERO]);
        if self.levered {
            let turns = [heading(angles[0]), heading(angles[1])];
            levers = [rotated(levers[0], turns[0]), rotated(levers[1], turns[1])];
            for i in 0..2 {
                apart[i] = apart[i]
                    + ((levers[0][i] - self.levers[0][i]) - (levers[1][i] - self.levers[1][i]));
                // On a rail, the force on the second body acts at the first body's anchor.
                levers[1][i] = levers[1][i] + self.rail * apart[i];
                turn[i] = self.rail.if_positive(turns[1][i], turn[i]);
            }
        }
        let swing = [dot(self.apart, apart) * self.line, cross(self.apart, apart) * self.line];
        let scale = dot(swing, swing).sqrt().recip_or_zero();
        turn = [
            scale.if_positive(swing[0] * scale, turn[0]),
            scale.if_positive(swing[1] * scale, turn[1]),
        ];
        Pose { angles, levers, apart, turn }
    }

    #[inline(always)]
    fn solve(&mut self, axes: &mut [WideAxis], pose: &Pose, motion: &mut Motion) {
        let Some((first, others)) = axes.split_first_mut() else { return };
        let base = pose.jacobian(first);
        let base_mass = (self.coupling(&base, &base) + first.softness).recip_or_zero();
        let shared = others.first().map_or(Lanes::ZERO, |next| next.shared_softness * next.impulse);
        let change = first.relax(pose, &base, base.rate(motion) + shared, base_mass);
        self.give(motion, &Wrench::default().plus(&base, change));
        // If the first axis has no limits, it is solved together with each of the others.
        let answer =
            (-first.limits[0] - Lanes::splat(f32::MAX)).if_positive(base_mass, Lanes::ZERO);
        for axis in others {
            let jacobian = pose.jacobian(axis);
            let coupling = self.coupling(&base, &jacobian) + axis.shared_softness;
            let passed = -coupling * answer;
            let alone = self.coupling(&jacobian, &jacobian) + axis.softness;
            let rate = jacobian.rate(motion) + axis.shared_softness * first.impulse;
            let change =
                axis.relax(pose, &jacobian, rate, (alone + passed * coupling).recip_or_zero());
            first.impulse = first.impulse + passed * change;
            self.give(motion, &Wrench::default().plus(&jacobian.plus(&base, passed), change));
        }
        self.borne = [self.borne[0] + self.given.0[0], self.borne[1] + self.given.0[1]];
    }

    /// The change of one's rate for a unit of impulse along the other.
    #[inline(always)]
    fn coupling(&self, Wrench(one): &Wrench, Wrench(other): &Wrench) -> Lanes {
        let [a, b] = self.inverse_inertia;
        (one[0] * other[0] + one[1] * other[1]) + (a * one[2] * other[2] + b * one[3] * other[3])
    }

    #[inline(always)]
    fn give(&mut self, motion: &mut Motion, impulse: &Wrench) {
        self.given = self.given.plus(impulse, Lanes::ONE);
        self.push(motion, impulse);
    }

    #[inline(always)]
    fn push(&self, motion: &mut Motion, &Wrench([x, y, a, b]): &Wrench) {
        motion.push([x, y], [a, b], &self.inverse_mass, &self.inverse_inertia);
    }
}

impl WideAxis {
    /// `apart` and `unit` are those of its joint.
    #[inline(always)]
    pub fn fill(&mut self, lane: usize, axis: &FlatAxis, apart: DVec2, unit: f64) {
        let (direction, per_unit) = (axis.jacobian.direction.truncate(), unit.recip());
        let couple = if direction == DVec2::ZERO { axis.jacobian.arms } else { [0.0; 2] };
        set(&mut self.direction, lane, direction.into());
        set(&mut self.couple, lane, couple);
        set(&mut self.limits, lane, [axis.limits.0 * per_unit, axis.limits.1 * per_unit]);
        set(&mut self.allowed, lane, axis.allowed.into());
        self.base.0[lane] = (axis.stretch - direction.dot(apart)) as f32;
        self.error.0[lane] = axis.error as f32;
        self.growth.0[lane] = axis.growth as f32;
        self.speed.0[lane] = axis.speed as f32;
        set(&mut self.pulls, lane, axis.pulls);
        self.softness.0[lane] = ((axis.softness * unit) as f32).min(f32::MAX.sqrt());
        self.shared_softness.0[lane] = (axis.shared_softness * unit) as f32;
        self.impulse.0[lane] = (axis.impulse * per_unit) as f32;
    }

    #[inline(always)]
    pub fn impulse(&self, lane: usize) -> f64 {
        self.impulse.0[lane].into()
    }

    pub fn shift(&mut self, lane: usize, by: f64) {
        self.base.0[lane] += by as f32;
    }

    /// Takes a new impulse, and returns the change.
    #[inline(always)]
    fn relax(&mut self, pose: &Pose, jacobian: &Wrench, rate: Lanes, mass: Lanes) -> Lanes {
        let stretch = pose.stretch(self, jacobian);
        let pulled = stretch * stretch.if_positive(self.pulls[1], self.pulls[0]);
        let shortfall = (self.speed - pulled - self.softness * self.impulse) - rate;
        let impulse = (self.impulse + shortfall * mass).max(self.limits[0]).min(self.limits[1]);
        self.base = self.base + self.growth;
        impulse - std::mem::replace(&mut self.impulse, impulse)
    }
}

impl Pose {
    #[inline(always)]
    fn jacobian(&self, axis: &WideAxis) -> Wrench {
        let (way, [a, b]) = (rotated(axis.direction, self.turn), axis.couple);
        Wrench([way[0], way[1], a + cross(self.levers[0], way), b + cross(self.levers[1], way)])
    }

    #[inline(always)]
    fn stretch(&self, axis: &WideAxis, &Wrench([x, y, ..]): &Wrench) -> Lanes {
        (axis.base + dot([x, y], self.apart))
            + (axis.couple[0] * self.angles[0] - axis.couple[1] * self.angles[1])
    }
}

impl Wrench {
    #[inline(always)]
    fn plus(&self, Wrench(other): &Wrench, times: Lanes) -> Self {
        let [x, y, a, b] = self.0;
        Wrench([
            x + other[0] * times,
            y + other[1] * times,
            a + other[2] * times,
            b + other[3] * times,
        ])
    }

    #[inline(always)]
    fn rate(&self, motion: &Motion) -> Lanes {
        let [x, y, a, b] = self.0;
        motion.rate([x, y], [a, b])
    }
}

#[inline(always)]
fn set(pair: &mut [Lanes; 2], lane: usize, [first, second]: [f64; 2]) {
    (pair[0].0[lane], pair[1].0[lane]) = (first as f32, second as f32);
}

#[inline(always)]
fn dot(a: [Lanes; 2], b: [Lanes; 2]) -> Lanes {
    a[0] * b[0] + a[1] * b[1]
}

#[inline(always)]
fn cross(a: [Lanes; 2], b: [Lanes; 2]) -> Lanes {
    a[0] * b[1] - a[1] * b[0]
}

#[inline(always)]
fn rotated([x, y]: [Lanes; 2], [cos, sin]: [Lanes; 2]) -> [Lanes; 2] {
    [x * cos - y * sin, x * sin + y * cos]
}

/// A unit vector, from the series for the tangent of half the angle. It is out by 0.3% at one radian.
#[inline(always)]
fn heading(angle: Lanes) -> [Lanes; 2] {
    let angle = angle.min(Lanes::splat(3.0)).max(Lanes::splat(-3.0));
    let tangent = angle * (Lanes::splat(0.5) + angle * angle * Lanes::splat(1.0 / 23.0));
    let scale = Lanes::splat(2.0) / (Lanes::ONE + tangent * tangent);
    [scale - Lanes::ONE, scale * tangent]
}
