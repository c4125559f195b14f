//! The joints of one island, as rows for the solver.
//!
//! [`motion`] takes them through a span in substeps, and [`mending`] then closes whatever error is
//! left, by moving the bodies without pushing them. [`add_rigid_rows`] holds them at an instant.
//!
//! If joints were quite rigid, a chain that is fixed straight between two points could
//! bear its weight only by an endless tension. So in a loop it *gives*, in proportion to its force.

mod iteration;
mod mending;
mod motion;

use std::ops::Range;

use glam::{DVec2, DVec3};

use super::axis::{Axis, Linkage, MOST_AXES, Rule};
use super::solver::{Limits, Row, Solver, Velocity};
use super::tolerances::{GIVE, MAX_GIVE, MOTOR_LOAD, UNNOTICED};
use super::{Frame, Joint, JointId, JointKind};

/// All the movable bodies that joints link together.
#[derive(Clone, Copy, Default)]
pub struct Assembly {
    pub mass: f64,
    pub bodies: u32,
    /// Whether it is joined to the world, or to an immovable body.
    pub anchored: bool,
    /// How many loops its joints make, counting those by way of the world.
    pub loops: u32,
}

/// The joints of a machine with more loops than this are left to iteration. A net of 20 knots a side
/// has 361.
pub const MOST_LOOPS: usize = 400;

impl Assembly {
    /// Whether it can be pulled taut against the world, and so bear far more than its weight.
    fn is_braced(&self) -> bool {
        self.anchored && self.loops > 0
    }

    pub fn is_tangled(&self) -> bool {
        self.loops as usize > MOST_LOOPS
    }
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

    /// Whether an axis is a limit of a hinge, a slider or a wheel.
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

    /// Its compliance along an axis. Outside a loop it gives only enough to keep forces finite when
    /// it is jammed.
    #[inline(always)]
    fn compliance(&self, axis: &Axis) -> f64 {
        self.looped_compliance(axis) * if self.assembly.loops > 0 { 1.0 } else { 1e-4 }
    }

    /// The least and the greatest impulse along an axis in a substep.
    #[inline(always)]
    fn limits(&self, axis: &Axis, step: f64) -> (f64, f64) {
        let most = match axis.rule {
            Rule::Hold { one_sided: true, most, .. } => return (0.0, most * step),
            Rule::Hold { most, .. } => most,
            // An endless strength would tear a machine apart where it should stall.
            Rule::Motor { most, .. } => most.min(MOTOR_LOAD * self.assembly.mass * self.unit(axis)),
            Rule::Spring { .. } => f64::INFINITY,
        };
        (-most * step, most * step)
    }

    /// Changes its length by what its winch has paid out in a `span` that ends at `frames`.
    #[inline(always)]
    fn wind(&mut self, frames: [Frame; 2], span: f64) {
        let Some(length) = self.joint.kind.length() else { return };
        self.paid_out = (self.joint.winch.speed * span).max(-length);
        if self.slipped {
            let distance = self.joint.position(frames).min(self.joint.winch.max.max(length));
            self.paid_out = match self.joint.kind {
                JointKind::Rope { .. } => self.paid_out.max(distance - length),
                _ => distance - length,
            };
        }
        self.joint.kind.lengthen(self.paid_out);
    }

    /// How far an axis is from where its force would have it.
    #[inline(always)]
    fn error(&self, axis: &Axis, force: f64) -> f64 {
        let most = MAX_GIVE * self.size / self.unit(axis);
        axis.offset + (self.compliance(axis) * force).min(most).max(-most)
    }
}

/// How a machine's joints are taken through a span.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Method {
    /// They are held as they stand at its start: there are none, or they are only part of a machine.
    #[default]
    Held,
    /// All together: see [`motion`].
    Direct,
    /// In turn: see [`iteration`].
    Iterated,
}

#[derive(Default)]
pub struct Machine {
    pub method: Method,
    /// Whether it has too many loops to be factorised.
    pub tangled: bool,
    /// As iteration began: whether any joint had an error to mend, and the widest visible gap.
    pub untrue: bool,
    pub widest: Option<(JointId, f64)>,
    pub members: Vec<Member>,
    /// By solver body: where it is as the span begins.
    pub frames: Vec<Frame>,
    /// Whether the limits of its hinges and sliders are left to iteration. That is so when all its
    /// contacts are, since those would keep switching the limits on and off.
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
    // A pin that is a little open acts at one point all the same. If it did not, two pins between
    // the same bodies would stop them from turning together.
    let gap = if joint.kind.is_pin() { joint.linkage(frames).apart } else { DVec2::ZERO };
    joint.axes(frames, |mut axis| {
        axis.jacobian.arms[1] += gap.perp_dot(axis.jacobian.direction.truncate());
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
