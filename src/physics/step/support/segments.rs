//! Joints over time.
//!
//! A jointed island moves in straight *segments*, each at the mean of the velocities that it begins
//! and ends with. Each joint acts along its direction half way through the segment, and is solved so
//! that the mean velocity does not stretch it. So its impulse does no work, and has no moment: this
//! is the energy-momentum method of Gonzalez, "Mechanical systems subject to holonomic constraints"
//! (1999). Springs follow the same midpoint rule, which keeps their energy.

use super::island::{Island, force};
use super::joint_rows::{borne_by, rigid_row, spring_row, stepping_row};
use crate::physics::Frame;
use crate::physics::joint::{Axis, MOST_AXES, Rule};
use crate::physics::solver::{Row, Velocity};
use crate::physics::step::tick::Tick;
use crate::physics::tolerances::{
    MAX_SEGMENTS, MAX_TURN_SEGMENTS, SEGMENT_TURN, SEGMENT_WORK, SPRING_PHASE, TENSION_PHASE,
};
use crate::physics::{JointKind, heading};

/// Stops whatever part of the starting velocities would stretch a joint.
pub fn project(island: &mut Island, tick: &mut Tick) {
    let Island { solver, joints, frames, starts, .. } = island;
    for joint in joints.iter_mut() {
        let first = solver.rows.len();
        tick.world.joints()[tick.joints.list[joint.place].index].axes(
            &ends(frames, joint.bodies),
            |axis| {
                rigid_row(joint.bodies, &axis).into_iter().for_each(|row| solver.add_row(row));
            },
        );
        joint.rows = first..solver.rows.len();
    }
    solver.solve();
    starts
        .iter_mut()
        .zip(&solver.bodies)
        .for_each(|(start, body)| start.velocity = body.velocity.bounded());
    note_borne(island, tick);
}

#[inline(always)]
pub fn ends(frames: &[Frame], [a, b]: [u32; 2]) -> [Frame; 2] {
    [frames[a as usize], frames[b as usize]]
}

/// A frame after `span` at a velocity.
pub fn moved(frame: &Frame, velocity: Velocity, span: f64) -> Frame {
    let angle = frame.angle + velocity.spin * span;
    let rotation = if velocity.spin == 0.0 { frame.rotation } else { heading(angle) };
    Frame { origin: frame.origin + velocity.linear.truncate() * span, angle, rotation }
}

/// The length of the next segment: short enough that no joint turns far in it, and that no spring,
/// nor any body swinging across a taut joint, gets far through a cycle.
pub fn length(island: &Island, tick: &Tick) -> f64 {
    let (mut turning, mut shaking) = (0.0_f64, 0.0_f64);
    for joint in &island.joints {
        let live = &tick.joints.list[joint.place];
        let (spec, frames) = (&tick.world.joints()[live.index], ends(&island.frames, joint.bodies));
        let [a, b] = joint.bodies.map(|body| island.starts[body as usize].velocity);
        let inverse = joint.bodies.map(|body| island.solver.bodies[body as usize].inverse_mass);
        let load = live.forces[0].abs() + live.forces[1].abs();
        // The square of the frequency at which a unit of load swings the bodies.
        let mut swing = 0.0;
        let mut driven = 0.0;
        match spec.kind {
            JointKind::Hinge(freedom) if freedom.effort > 0.0 => {
                driven = freedom.speed_within_limits(spec.position(frames), tick.dt).abs();
            }
            JointKind::Hinge(_) | JointKind::Weld => {}
            JointKind::Slider { .. } => turning = turning.max(b.spin.abs()),
            JointKind::Rod { length }
            | JointKind::Rope { length }
            | JointKind::Spring { length, .. } => {
                let [from, to] = spec.ends(frames);
                let length = length.max(from.distance(to)).max(f64::MIN_POSITIVE);
                let across = (from - to).perp_dot((a.linear - b.linear).truncate()) / length;
                turning = turning.max(across.abs() / length);
                swing = (inverse[0].linear.x + inverse[1].linear.x) / length;
            }
        }
        for (side, spin) in [a.spin, b.spin].into_iter().enumerate() {
            let lever = spec.anchors[side].length();
            if lever > 0.0 && live.slots[side] != crate::physics::slot::Slot::FIXED {
                turning = turning.max(spin.abs()).max(driven);
                swing += lever * inverse[side].spin;
            }
        }
        shaking = shaking.max((2.0 * load * swing).sqrt() / TENSION_PHASE);
        if let JointKind::Spring { stiffness, damping, .. } = spec.kind {
            let inverse_mass = inverse[0].linear.x + inverse[1].linear.x;
            shaking = shaking
                .max((stiffness * inverse_mass).sqrt() / SPRING_PHASE)
                .max(damping * inverse_mass);
        }
    }
    let wanted = (turning * tick.dt / SEGMENT_TURN).min(MAX_TURN_SEGMENTS).max(shaking * tick.dt);
    let allowed = if !tick.budget.is_half_spent() {
        (SEGMENT_WORK / tick.joints.list.len()) as f64
    } else {
        1.0
    };
    let per_tick = wanted.min(allowed).clamp(1.0, MAX_SEGMENTS);
    // The margin keeps the rounding of the times from adding a segment.
    tick.span() / (per_tick * tick.span() / tick.dt - 0.01).ceil().max(1.0)
}

/// Adds the rows of the joints, for a segment that leaves the bodies at `end_frames`.
pub fn add_rows(island: &mut Island, tick: &Tick, end_frames: &[Frame]) {
    let Island { solver, joints, frames, starts, span, .. } = island;
    for joint in joints.iter_mut() {
        let spec = &tick.world.joints()[tick.joints.list[joint.place].index];
        let (mut later, mut count) = ([Default::default(); MOST_AXES], 0);
        spec.axes(&ends(end_frames, joint.bodies), |axis| {
            later[count] = axis.jacobian;
            count += 1;
        });
        let [a, b] = joint.bodies.map(|body| starts[body as usize].velocity);
        joint.rows = solver.rows.len()..solver.rows.len() + count;
        spec.axes(&ends(frames, joint.bodies), |axis| {
            let jacobian = axis.jacobian.midpoint(later[solver.rows.len() - joint.rows.start]);
            let (now, midway) = (axis.jacobian.rate(&a, &b), jacobian.rate(&a, &b));
            let row = stepping_row(joint.bodies, &Axis { jacobian, ..axis }, *span);
            solver.add_row(match axis.rule {
                Rule::Fixed => Row { target: -midway, ..row },
                Rule::Limit => Row { target: row.target + (now - midway), ..row },
                Rule::Motor(_) => row,
                Rule::Spring { stiffness, damping } => {
                    let gain = 0.5 * *span * (0.5 * stiffness * *span + damping);
                    spring_row(
                        Row { target: -midway, ..row },
                        stiffness * *span * axis.offset,
                        gain,
                    )
                }
            });
        });
    }
}

/// Starts the rows of the joints from the forces that they last bore, for a step of `span`.
pub fn warm_start(island: &mut Island, tick: &Tick, span: f64) {
    for joint in &island.joints {
        let forces = tick.joints.list[joint.place].forces;
        joint
            .rows
            .clone()
            .zip(forces)
            .for_each(|(row, force)| island.solver.warm_start(row, force * span));
    }
}

/// Keeps the forces that the rows of the joints bear over a step of `span`.
pub fn keep_forces(island: &Island, tick: &mut Tick, span: f64) {
    for joint in &island.joints {
        let forces = &mut tick.joints.list[joint.place].forces;
        *forces = [0.0; MOST_AXES];
        let rows = &island.solver.rows[joint.rows.clone()];
        forces
            .iter_mut()
            .zip(rows)
            .for_each(|(kept, row)| *kept = force(row.impulse, span.recip()));
    }
}

/// Counts the impulses in the rows of the joints toward what each has borne in this tick.
pub fn note_borne(island: &Island, tick: &mut Tick) {
    for joint in &island.joints {
        tick.joints.list[joint.place].borne += borne_by(&island.solver.rows[joint.rows.clone()]);
    }
}
