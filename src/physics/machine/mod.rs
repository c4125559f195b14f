//! The joints of one island, as rows for the solver.
//!
//! [`motion`] takes them through a span in substeps, and [`mending`] then closes whatever error is
//! left, by moving the bodies without pushing them. [`add_rigid_rows`] holds them at an instant.
//!
//! If joints were quite rigid, a chain that is fixed straight between two points could
//! bear its weight only by an endless tension. So in a loop it *gives*, in proportion to its force.

mod mending;
mod motion;

use std::ops::Range;

use glam::DVec3;

use super::axis::{Axis, Linkage, MOST_AXES, Rule};
use super::solver::{Limits, Row, Solver, Velocity};
use super::tolerances::{GIVE, MAX_GIVE, UNNOTICED};
use super::{Frame, Joint};

/// All the movable bodies that joints link together.
#[derive(Clone, Copy, Default)]
pub struct Assembly {
    pub mass: f64,
    /// Whether its joints make a loop, if only by way of the world.
    pub looped: bool,
}

/// A joint in a machine.
pub struct Member {
    pub joint: Joint,
    /// Its solver bodies.
    pub bodies: [u32; 2],
    pub assembly: Assembly,
    /// A length to measure its errors by.
    pub size: f64,
    /// Along each axis, as the last substep ended.
    pub forces: [f64; MOST_AXES],
    /// The sum of the sizes of the impulses that it has borne.
    pub borne: f64,
    /// False if its rows are left to iteration.
    pub factorised: bool,
    /// How fast it turns, in rad/s.
    pub turning: f64,
    rows: Range<usize>,
    /// Whether its winch has been overcome.
    slipped: bool,
    /// How much longer its winch makes it over the span.
    pub paid_out: f64,
    /// Along each axis: the force that accounts for how far it has given.
    stretching: [f64; MOST_AXES],
}

impl Member {
    pub fn new(
        joint: Joint,
        bodies: [u32; 2],
        assembly: Assembly,
        size: f64,
        forces: [f64; MOST_AXES],
    ) -> Self {
        Member {
            joint,
            bodies,
            assembly,
            size,
            forces,
            borne: 0.0,
            factorised: true,
            rows: 0..0,
            turning: 0.0,
            slipped: false,
            paid_out: 0.0,
            stretching: forces,
        }
    }

    #[inline(always)]
    fn axes(&self, frames: &[Frame], visit: impl FnMut(Axis)) -> Linkage {
        self.joint.axes(ends(frames, self.bodies), visit)
    }

    /// Whether an axis is one of its stops, and no rope.
    #[inline(always)]
    fn is_stop(&self, axis: &Axis) -> bool {
        matches!(axis.rule, Rule::Hold { one_sided: true, .. })
            && self.joint.kind.length().is_none()
    }

    /// The distance that a unit of an axis's offset stands for.
    #[inline(always)]
    fn unit(&self, axis: &Axis) -> f64 {
        if axis.jacobian.direction == DVec3::ZERO { self.size } else { 1.0 }
    }

    /// How far it would give along an axis for each unit of force, in a loop.
    #[inline(always)]
    fn looped_compliance(&self, axis: &Axis) -> f64 {
        GIVE / (self.assembly.mass * self.unit(axis) * self.unit(axis))
    }

    /// Elsewhere it gives only enough to keep forces finite when it is jammed.
    #[inline(always)]
    fn compliance(&self, axis: &Axis) -> f64 {
        self.looped_compliance(axis) * if self.assembly.looped { 1.0 } else { 1e-4 }
    }

    /// How far an axis is from where its force would have it.
    #[inline(always)]
    fn error(&self, axis: &Axis, force: f64) -> f64 {
        let most = MAX_GIVE * self.size / self.unit(axis);
        axis.offset + (self.compliance(axis) * force).min(most).max(-most)
    }
}

#[derive(Default)]
pub struct Machine {
    pub members: Vec<Member>,
    /// By solver body: where it is as the span begins.
    pub frames: Vec<Frame>,
    /// Whether the stops of its hinges and sliders are left to iteration, as the contacts of a large
    /// pile are. Those would keep them coming and going.
    pub soft_stops: bool,
    motion: motion::Motion,
    /// By solver body: its path before it is mended, and where that ends.
    paths: Vec<Velocity>,
    end_frames: Vec<Frame>,
    /// For each axis that is held: the error that it should end the span with.
    wanted: Vec<f64>,
}

impl Machine {
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub fn is_iterated(&self) -> bool {
        self.members.iter().any(|member| !member.factorised)
    }

    /// Adds the rows that hold every joint as it stands.
    pub fn add_rigid_rows(&mut self, solver: &mut Solver) {
        for member in &mut self.members {
            let frames = ends(&self.frames, member.bodies);
            member.rows =
                add_rigid_rows(solver, &member.joint, member.bodies, frames, &member.forces);
        }
    }

    /// Stops whatever part of the bodies' velocities would tear a joint, as a script's impulse can.
    /// A substep does that too, but leaves an error to be mended.
    pub fn jerk(&mut self, solver: &mut Solver) {
        self.add_rigid_rows(solver);
        solver.prepare();
        solver.improve();
        self.note_borne(solver);
    }

    /// Counts the impulses in those rows toward what each joint has borne.
    pub fn note_borne(&mut self, solver: &Solver) {
        for member in &mut self.members {
            member.borne += impulse_of(&solver.rows[member.rows.clone()]).length();
        }
    }
}

/// Adds the rows that hold a joint at an instant, and returns where they are. A spring, a motor or a
/// winch of bounded strength can do nothing in no time.
pub fn add_rigid_rows(
    solver: &mut Solver,
    joint: &Joint,
    bodies: [u32; 2],
    frames: [&Frame; 2],
    forces: &[f64; MOST_AXES],
) -> Range<usize> {
    let (first, mut forces) = (solver.rows.len(), forces.iter());
    joint.axes(frames, |axis| {
        // In the middle of a tick a taut rope looks a little slack, since paths cut across its arc.
        let at_end = forces.next() > Some(&0.0) || axis.offset <= UNNOTICED;
        if let Rule::Hold { one_sided, speed, most: f64::INFINITY } = axis.rule
            && (at_end || !one_sided)
        {
            let limits = if one_sided { Limits::PUSH } else { Limits::NONE };
            solver.add_row(Row::new(bodies, axis.jacobian, -speed, limits));
        }
    });
    first..solver.rows.len()
}

/// The impulse that some rows have given their first body.
#[inline(always)]
pub fn impulse_of(rows: &[Row]) -> DVec3 {
    rows.iter().map(|row| row.jacobian.direction * row.impulse).sum()
}

#[inline(always)]
fn ends<T>(list: &[T], [a, b]: [u32; 2]) -> [&T; 2] {
    [&list[a as usize], &list[b as usize]]
}

#[inline(always)]
fn rate_of(row: &Row, velocities: &[Velocity]) -> f64 {
    let [a, b] = ends(velocities, row.bodies);
    row.jacobian.rate(a, b)
}
