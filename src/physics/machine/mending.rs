//! Position correction for joints: it changes the bodies' paths, and not their velocities.

use glam::DVec2;

use super::{Machine, Member, Method, ends, impulse_of};
use crate::physics::axis::Rule;
use crate::physics::solver::{GROUND, Jacobian, Limits, Row, Solver};
use crate::physics::tolerances::{PARTING, UNNOTICED, VISIBLE};

/// How often a pass is solved again with its joints stiffened, at most.
const STIFFENINGS: usize = 3;

impl Machine {
    /// Decides what error each axis should end the `span` with. A small one is mended at once, and
    /// a large one, such as a script's `set` can make, a part at a time.
    pub fn plan_mending(&mut self, span: f64, dt: f64) {
        let kept = 1.0 - PARTING * span / dt;
        // In the middle of a pile's tick a joint looks open, since paths cut across its arc.
        let small = if self.method == Method::Held { 1.0 } else { VISIBLE };
        self.wanted.clear();
        for member in &self.members {
            let mut forces = member.stretching.iter();
            // A winch's joint has the length that it ends the span with, which is its first axis.
            let mut paid_out = member.paid_out;
            member.axes(&self.frames, |axis| {
                let force = forces.next().copied().unwrap_or_default();
                if let Rule::Hold { one_sided, .. } = axis.rule {
                    let error = member.error(&axis, force) - std::mem::take(&mut paid_out);
                    let error = if one_sided { error.min(0.0) } else { error };
                    let large = error.abs() - small * member.size / member.unit(&axis);
                    let soft = self.soft_stops && member.is_stop(&axis);
                    let left = kept * large.max(0.0)
                        + if soft { VISIBLE * member.size / member.unit(&axis) } else { 0.0 };
                    self.wanted.push(left.copysign(if soft { -1.0 } else { error }));
                }
            });
        }
    }

    pub(super) fn find_end_frames(&mut self, solver: &Solver, span: f64) {
        let paths = self.frames.iter().zip(&solver.bodies);
        self.end_frames.clear();
        self.end_frames.extend(paths.map(|(frame, body)| frame.after(&body.velocity, span)));
    }

    /// Adds the rows that carry out [`Self::plan_mending`], when the solver's bodies hold their
    /// paths. Returns the most by which any would miss as they are, as a share of its joint's size.
    pub fn add_mending_rows(&mut self, solver: &mut Solver, span: f64) -> f64 {
        self.find_end_frames(solver, span);
        let (mut wanted, mut worst) = (self.wanted.iter(), 0.0_f64);
        for member in &mut self.members {
            let (mut forces, mut greatest, first) =
                (member.stretching.iter(), 0.0_f64, solver.rows.len());
            member.axes(&self.end_frames, |axis| {
                let force = forces.next().copied().unwrap_or_default();
                let Rule::Hold { one_sided, .. } = axis.rule else { return };
                let short = wanted.next().unwrap_or(&0.0) - member.error(&axis, force);
                let miss = if one_sided { short.max(0.0) } else { short.abs() };
                if self.soft_stops && member.is_stop(&axis) && miss == 0.0 {
                    return;
                }
                greatest = greatest.max(miss * member.unit(&axis));
                let limits = if one_sided { Limits::PUSH } else { Limits::NONE };
                let row = Row::new(member.bodies, axis.jacobian, 0.0, limits);
                solver.rows.push(Row {
                    target: row.rate(&solver.bodies) + short / span,
                    softness: member.looped_compliance(&axis) / (span * span),
                    ..row
                });
            });
            member.rows = first..solver.rows.len();
            worst = worst.max(greatest / member.size);
        }
        worst
    }

    /// Solves those rows, and any others that the solver has. They take no account of the turning of
    /// the joints, so if that would undo their work it is resisted, by their geometric stiffness.
    pub fn mend(&mut self, solver: &mut Solver, span: f64, miss: f64) {
        self.paths.clear();
        self.paths.extend(solver.bodies.iter().map(|body| body.velocity));
        let first = solver.rows.len();
        solver.rows.iter_mut().for_each(|row| row.weigh(&solver.bodies));
        for left in (0..=STIFFENINGS).rev() {
            solver.prepare();
            solver.improve();
            let is_slight = |(row, _): (Row, f64)| {
                ((row.rate(&solver.bodies) - row.target) * span).powi(2)
                    <= 0.25 * miss.clamp(100.0 * UNNOTICED, 1.0)
            };
            if left == 0
                || self.members.iter().flat_map(|member| self.turnings(member)).all(is_slight)
            {
                break;
            }
            for mut row in solver.rows.split_off(first) {
                row.set_impulse(0.0, &mut solver.bodies);
            }
            for member in &self.members {
                let impulse = impulse_of(&solver.rows[member.rows.clone()]).length();
                for (mut row, lever) in self.turnings(member) {
                    row.soften(row.target, span * impulse * lever);
                    solver.add_row(row);
                }
            }
        }
    }

    /// A row for each way that a joint can turn, with the length of what turns. Its target is the
    /// rate that the paths had.
    #[inline(always)]
    fn turnings(&self, member: &Member) -> impl Iterator<Item = (Row, f64)> {
        let row = |bodies, jacobian: Jacobian, lever: DVec2| {
            let [a, b] = ends(&self.paths, bodies);
            let row = Row::new(bodies, jacobian, jacobian.rate(a, b), Limits::NONE);
            (row, lever.length())
        };
        let lever = |side: usize| {
            let (bodies, lever) = ([member.bodies[side], GROUND], member.joint.anchors[side]);
            member.has_lever(side).then(|| row(bodies, Jacobian::TURNING, lever))
        };
        let line = member.joint.kind.length().map(|_| {
            let linkage = member.joint.linkage(ends(&self.end_frames, member.bodies));
            row(member.bodies, linkage.swinging(), linkage.apart)
        });
        [lever(0), lever(1), line].into_iter().flatten()
    }

    /// The widest visible gap that the paths leave and have not narrowed, with its joint's place.
    pub fn gap_left(&self) -> Option<(usize, f64)> {
        let gap = |(place, member): (usize, &Member)| {
            let at = |frames| member.joint.gap(ends(frames, member.bodies));
            let (before, after) = (at(&self.frames), at(&self.end_frames));
            (after > VISIBLE * member.size && after > 0.95 * before).then_some((place, after))
        };
        self.members.iter().enumerate().filter_map(gap).max_by(|a, b| a.1.total_cmp(&b.1))
    }
}
