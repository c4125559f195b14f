//! Joints over time.
//!
//! In a substep each body moves at the mean of the velocities that it begins and ends with. Each
//! joint acts along its mean direction, and is solved so that the mean velocity does not stretch
//! it. So its impulse does no work and has no moment: this is the energy-momentum method of
//! Gonzalez, "Mechanical systems subject to holonomic constraints" (1999). Springs follow the same
//! midpoint rule, which keeps their energy.
//!
//! The mean directions depend on the answer, so it is found by Newton's method. That needs the way
//! in which a taut joint resists being turned, its *geometric stiffness* (Tournier and others,
//! "Stable Constrained Dynamics", 2015), and each such stiffness is one more soft row. Those rows
//! also damp any quivering that is too quick for the substeps to follow.

use glam::DVec2;

use super::{Machine, Member, ends, impulse_of, rate_of};
use crate::physics::axis::{Axis, Rule, speed_within};
use crate::physics::solver::{GROUND, Jacobian, Limits, Row, Solver, SolverBody, Velocity, force};
use crate::physics::tolerances::{MAX_TURN, REDUNDANCY, SUBSTEP_TURN, UNNOTICED};
use crate::physics::{Frame, JointKind};

/// The most passes of Newton's method in a substep.
const PASSES: usize = 6;

/// The phase (rad) that a spring goes through in a substep, which lengthens its period by 0.3%.
const SPRING_PHASE: f64 = 0.2;

/// The substeps a second while a motor drives a joint up to a stop. It lets up a substep or two
/// before that, and whatever it is throwing loses the work of those.
const STOPPING_PACE: f64 = 1000.0;

/// With more brakes than this, each is treated as a damper: finding exactly which of them slip
/// would take too many trials.
const FEW_BRAKES: usize = 8;

/// What is carried from one substep to the next for a row of a joint.
#[derive(Clone, Copy, Default)]
struct Track {
    kind: Kind,
    /// A motor's position, or a spring's stretch; or how fast a limit may yet be approached.
    offset: f64,
    /// As the substep began.
    rate: f64,
    impulse: f64,
    /// The rate of those same velocities along the axis's mean direction.
    midway: f64,
}

#[derive(Clone, Copy, Default)]
enum Kind {
    #[default]
    Fixed,
    Limit,
    Free,
    /// One of many motors that are only friction, with its greatest impulse.
    Brake(f64),
}

#[derive(Default)]
pub struct Motion {
    step: f64,
    /// The first of the joints' rows. Each has a track.
    first_row: usize,
    tracks: Vec<Track>,
    /// By body: its frame as the substep begins, and its mean frame over the substep by the guess.
    frames: Vec<Frame>,
    means: Vec<Frame>,
    /// By body: the guess at its mean velocity, and the impulse that resists its turning by a radian.
    guesses: Vec<Velocity>,
    stiffnesses: Vec<f64>,
    /// The rows of geometric stiffness that follow the joints' own: one for each body with a lever.
    levered: std::ops::Range<usize>,
    /// How far the fastest vibration is beyond what the substeps can resolve: from 0 to 1.
    unresolved: f64,
    /// The work done so far by rows that should do none, if any joint is braced.
    gain: Option<f64>,
}

impl Machine {
    /// How many substeps a second the joints call for. A large machine makes do with longer ones.
    pub fn pace(&self, solver: &Solver, span: f64) -> f64 {
        let turn = (SUBSTEP_TURN * self.members.len().max(2) as f64).min(MAX_TURN);
        let pace = |member: &Member| {
            let [a, b] = ends(&solver.bodies, member.bodies);
            let mut ringing = 0.0;
            if member.joint.kind.is_sprung() {
                member.axes(&self.frames, |axis| {
                    if let Rule::Spring { stiffness, damping } = axis.rule {
                        let inverse = axis.jacobian.inverse_mass(&a.inverse_mass, &b.inverse_mass);
                        let swinging = (stiffness * inverse).sqrt() / SPRING_PHASE;
                        ringing = swinging.max(0.25 * damping * inverse);
                    }
                });
            }
            let stopping = if member.nears_stop(&self.frames, span) { STOPPING_PACE } else { 0.0 };
            ringing.max(stopping).max(member.turning / turn)
        };
        self.members.iter().map(pace).fold(0.0, f64::max)
    }

    /// Finds how fast each joint's levers turn, or the line between its ends. A motor is taken to
    /// reach its speed within the `span`. Returns the fastest that any is being torn, in its own
    /// sizes a second.
    pub fn find_rates(&mut self, solver: &Solver, span: f64) -> f64 {
        let mut tearing = 0.0_f64;
        for member in &mut self.members {
            let [a, b] = ends(&solver.origins, member.bodies).map(|origin| origin.start);
            let frames = || ends(&self.frames, member.bodies).map(|frame| *frame);
            let driven = match member.joint.kind {
                JointKind::Hinge(motor)
                    if motor.effort > 0.0 && motor.speed != 0.0 && member.has_lever(0) =>
                {
                    let position = member.joint.position(frames());
                    speed_within(motor.speed, (motor.min, motor.max), position, span).abs()
                }
                _ => 0.0,
            };
            let of_lever = |side, spin: f64| match member.has_lever(side) {
                true => spin.abs().max(driven),
                false => 0.0,
            };
            let mut turning = of_lever(0, a.spin).max(of_lever(1, b.spin));
            if let Some(length) = member.joint.kind.length() {
                let [from, to] = member.joint.ends(frames());
                let across = (from - to).perp_dot((a.linear - b.linear).truncate()).abs();
                turning = turning.max(across / from.distance_squared(to).max(length * length));
            }
            member.turning = turning;
            member.axes(&self.frames, |axis| {
                if let Rule::Hold { one_sided, speed, most: f64::INFINITY } = axis.rule {
                    let rate = (axis.jacobian.rate(&a, &b) + speed) * member.unit(&axis);
                    let taut = axis.offset <= UNNOTICED;
                    let rate = if one_sided { -rate * f64::from(taut) } else { rate.abs() };
                    tearing = tearing.max(rate / member.size);
                }
            });
        }
        tearing
    }

    /// Adds the joints' rows for substeps of `step`, from the forces that they last bore. `before`
    /// has the velocities that the first begins with.
    pub fn start(&mut self, solver: &mut Solver, before: &[Velocity], step: f64) {
        let motion = &mut self.motion;
        (motion.step, motion.first_row) = (step, solver.rows.len());
        motion.tracks.clear();
        motion.gain = self.members.iter().any(|member| member.assembly.is_braced()).then_some(0.0);
        motion.frames.clone_from(&self.frames);
        motion.guesses.clear();
        motion.guesses.extend(before);
        // Until the rows for them are made, this marks the bodies that have levers.
        motion.stiffnesses.clear();
        motion.stiffnesses.resize(before.len(), -1.0);
        let brakes = self.members.iter().filter_map(|member| member.joint.kind.freedom());
        let many_brakes =
            brakes.filter(|motor| motor.effort > 0.0 && motor.speed == 0.0).count() > FEW_BRAKES;
        for member in &mut self.members {
            motion.add_rows(member, solver, before, [many_brakes, self.soft_stops]);
        }
        let first = solver.rows.len();
        for (body, &mark) in (0..).zip(&motion.stiffnesses) {
            if mark >= 0.0 && solver.bodies[body as usize].inverse_mass.spin > 0.0 {
                let row = Row::new([body, GROUND], Jacobian::TURNING, 0.0, Limits::either_way(0.0));
                solver.add_row(row);
            }
        }
        motion.levered = first..solver.rows.len();
        motion.aim(&self.members, solver, before);
    }

    /// Solves a substep that begins with the velocities `before`.
    pub fn solve_substep(&mut self, solver: &mut Solver, before: &[Velocity]) {
        for pass in 1..=PASSES {
            solver.improve();
            if pass == PASSES || self.motion.is_settled(&self.members, solver, before) {
                break;
            }
            for ((guess, body), &before) in
                self.motion.guesses.iter_mut().zip(&solver.bodies).zip(before)
            {
                *guess = (before + body.velocity) * 0.5;
            }
            self.motion.aim(&self.members, solver, before);
        }
        self.motion.add_gain(&self.members, solver, before);
        self.motion.finish_substep(&mut self.members, solver, before);
    }

    /// Makes ready for a further substep.
    pub fn aim(&mut self, solver: &mut Solver, before: &[Velocity]) {
        self.motion.aim(&self.members, solver, before);
    }

    /// After the last substep of a `span`: keeps the forces, and changes the lengths by the winches.
    pub fn finish(&mut self, solver: &mut Solver, span: f64) {
        let per_second = self.motion.step.recip();
        for member in &mut self.members {
            let rows = &solver.rows[member.rows.clone()];
            for (kept, row) in member.forces.iter_mut().zip(rows) {
                *kept = force(row.impulse, per_second);
            }
            member.wind(ends(&self.motion.frames, member.bodies).map(|frame| *frame), span);
        }
        if let Some(gain) = self.motion.gain.filter(|&gain| gain > 0.0) {
            self.take_back(solver, gain);
        }
    }

    /// Takes `energy` out of the braced bodies by slowing them. Under a great tension even a slight
    /// error does much work, which they would otherwise keep.
    fn take_back(&self, solver: &mut Solver, energy: f64) {
        let mut braced = vec![false; solver.bodies.len()];
        for member in self.members.iter().filter(|member| member.assembly.is_braced()) {
            member.bodies.iter().for_each(|&body| braced[body as usize] = true);
        }
        let all = solver.bodies.iter_mut().zip(braced);
        let mut bodies: Vec<_> = all
            .filter(|(body, braced)| *braced && body.inverse_mass.is_movable())
            .map(|(body, _)| body)
            .collect();
        let level = |body: &SolverBody| Velocity {
            linear: body.velocity.linear.with_z(0.0),
            ..body.velocity
        };
        let twice: f64 = bodies
            .iter()
            .map(|body| body.inverse_mass.momentum_dot(level(body), level(body)))
            .sum();
        let loss = 1.0 - (1.0 - 2.0 * energy / twice).max(0.0).sqrt();
        for body in &mut bodies {
            body.velocity = body.velocity - level(body) * loss;
        }
    }
}

impl Member {
    /// Whether its motor would bring it to a stop in this span or the next.
    fn nears_stop(&self, frames: &[Frame], span: f64) -> bool {
        let mut nears = false;
        if self.joint.kind.freedom().is_some_and(|motor| motor.speed != 0.0) {
            self.axes(frames, |axis| {
                if let Rule::Motor { speed, stops, .. } = axis.rule {
                    let allowed = speed_within(speed, stops, axis.offset, 2.0 * span);
                    nears = allowed != speed && allowed.abs() * span > UNNOTICED;
                }
            });
        }
        nears
    }

    /// Whether the turning of one of its bodies moves the joint.
    #[inline(always)]
    pub(super) fn has_lever(&self, side: usize) -> bool {
        let railed = matches!(self.joint.kind, JointKind::Slider { .. } | JointKind::Wheel { .. });
        let lever = self.joint.anchors[side] != DVec2::ZERO || (railed && side == 1);
        lever && self.bodies[side] != GROUND
    }

    /// The row that resists the swinging of a joint that has a length. It follows the others.
    #[inline(always)]
    fn swing_row(&self) -> Option<usize> {
        self.joint.kind.length().map(|_| self.rows.end)
    }

    /// The row of an axis, without its target.
    #[inline(always)]
    fn row(&self, axis: &Axis, step: f64) -> Row {
        let (least, most) = self.limits(axis, step);
        let held = matches!(axis.rule, Rule::Hold { .. });
        let softness = if held { self.compliance(axis) / (step * step) } else { 0.0 };
        Row { softness, ..Row::new(self.bodies, axis.jacobian, 0.0, Limits::Between(least, most)) }
    }
}

impl Motion {
    #[inline(always)]
    fn add_rows(
        &mut self,
        member: &mut Member,
        solver: &mut Solver,
        before: &[Velocity],
        [many_brakes, soft_stops]: [bool; 2],
    ) {
        let (first, step) = (solver.rows.len(), self.step);
        member.axes(&self.frames, |axis| {
            let (index, row) = (solver.rows.len(), member.row(&axis, step));
            let (force, rate) = (member.forces[index - first], rate_of(&row, before));
            let factorised = !(soft_stops && member.is_stop(&axis));
            solver.add_row(Row { factorised, ..row });
            solver.warm_start(index, force * step);
            let (kind, offset) = match axis.rule {
                // Half of the next substep's travel is already given by the present rate.
                Rule::Hold { one_sided: true, speed, .. } => {
                    let room = member.error(&axis, force) / step + 0.5 * (rate + speed);
                    (Kind::Limit, room.max(0.0))
                }
                Rule::Hold { .. } => (Kind::Fixed, 0.0),
                Rule::Motor { speed: 0.0, .. } if many_brakes => {
                    (Kind::Brake(row.limits.range(&[]).1), 0.0)
                }
                Rule::Motor { .. } | Rule::Spring { .. } => (Kind::Free, axis.offset),
            };
            let impulse = solver.rows[index].impulse;
            self.tracks.push(Track { kind, offset, rate, impulse, midway: rate });
        });
        member.rows = first..solver.rows.len();
        if member.swing_row().is_some() {
            let row = Row::new(member.bodies, Jacobian::default(), 0.0, Limits::either_way(0.0));
            solver.add_row(row);
            self.tracks.push(Track::default());
        }
        for side in (0..2).filter(|&side| member.has_lever(side)) {
            self.stiffnesses[member.bodies[side] as usize] = 0.0;
        }
    }

    /// Sets each row's Jacobian to its mean over the substep, as the guessed velocities give it.
    fn aim(&mut self, members: &[Member], solver: &mut Solver, before: &[Velocity]) {
        let (Solver { rows, bodies, .. }, step) = (solver, self.step);
        let paths = self.frames.iter().zip(&self.guesses);
        self.means.clear();
        self.means.extend(paths.map(|(frame, guess)| frame.mean_over(guess, step)));
        self.stiffnesses.fill(0.0);
        self.unresolved = 0.0;
        for member in members {
            let mut index = member.rows.start;
            let linkage = member.axes(
                &self.means,
                #[inline(always)]
                |axis| {
                    let (row, track) = (&mut rows[index], &mut self.tracks[index - self.first_row]);
                    let [a, b] = ends(before, row.bodies);
                    track.midway = axis.jacobian.rate(a, b);
                    track.aim(row, axis.rule, step);
                    row.turn(axis.jacobian, bodies);
                    index += 1;
                },
            );
            let impulse = impulse_of(&rows[member.rows.clone()]);
            let [a, b] = linkage.levers.map(|lever| lever.dot(impulse.truncate()));
            self.stiffnesses[member.bodies[0] as usize] += a;
            self.stiffnesses[member.bodies[1] as usize] -= b;
            if let Some(index) = member.swing_row() {
                let row = &mut rows[index];
                row.turn(linkage.swinging(), bodies);
                self.stiffen(row, -linkage.apart.dot(impulse.truncate()), bodies, before);
            }
        }
        for row in &mut rows[self.levered.clone()] {
            self.stiffen(row, self.stiffnesses[row.bodies[0] as usize], bodies, before);
        }
    }

    /// Makes a row whose rate is a turning resist any change from the guess. `stiffness` is an
    /// impulse for each radian.
    #[inline(always)]
    fn stiffen(
        &mut self,
        row: &mut Row,
        stiffness: f64,
        bodies: &[SolverBody],
        before: &[Velocity],
    ) {
        let [a, b] = ends(bodies, row.bodies);
        let inverse_mass = row.jacobian.inverse_mass(&a.inverse_mass, &b.inverse_mass);
        let gain = 0.25 * self.step * stiffness;
        let (start, guess) = (rate_of(row, before), rate_of(row, &self.guesses));
        let quickness = (gain * inverse_mass).max(0.0);
        let damping = quickness * quickness / (1.0 + quickness * quickness);
        self.unresolved = self.unresolved.max(damping);
        let gain = if quickness > UNNOTICED { gain * (1.0 + damping) } else { 0.0 };
        row.soften(2.0 * guess / (1.0 + damping) - start, gain);
        row.weigh(bodies);
    }

    /// Whether the guesses were so good that no joint will be noticeably out.
    fn is_settled(&self, members: &[Member], solver: &Solver, before: &[Velocity]) -> bool {
        // A large machine is allowed more error, and so is one whose vibration is being damped
        // anyway.
        let size = (members.len() as f64).powi(2).min(1e5);
        let allowed = 0.01 * UNNOTICED * size.max(1e4 * self.unresolved.sqrt());
        let mut turnings = members.iter().filter_map(Member::swing_row).chain(self.levered.clone());
        turnings.all(|index| {
            let row = &solver.rows[index];
            let mean = 0.5 * (rate_of(row, before) + row.rate(&solver.bodies));
            let (turn, miss) = (mean * self.step, (mean - rate_of(row, &self.guesses)) * self.step);
            (miss * (turn.abs() + miss.abs())).abs() <= allowed
        })
    }

    /// Counts the work of a substep, but for that of motors, winches and springs, and what comes out
    /// of the joints' give.
    fn add_gain(&mut self, members: &[Member], solver: &Solver, before: &[Velocity]) {
        let Some(gain) = &mut self.gain else { return };
        let work =
            |row: &Row| 0.5 * row.impulse * (rate_of(row, before) + row.rate(&solver.bodies));
        for member in members.iter().filter(|member| member.joint.winch.speed == 0.0) {
            let tracks = &self.tracks[member.rows.start - self.first_row..];
            for (row, track) in solver.rows[member.rows.clone()].iter().zip(tracks) {
                *gain += match track.kind {
                    Kind::Free => 0.0,
                    Kind::Brake(_) => work(row),
                    Kind::Fixed | Kind::Limit => {
                        work(row)
                            + 0.5 * row.softness * (row.impulse.powi(2) - track.impulse.powi(2))
                    }
                };
            }
            *gain += member.swing_row().map_or(0.0, |index| work(&solver.rows[index]));
        }
        *gain += solver.rows[self.levered.clone()].iter().map(work).sum::<f64>();
    }

    /// Moves the frames and the tracks on, and guesses at the next substep.
    fn finish_substep(&mut self, members: &mut [Member], solver: &Solver, before: &[Velocity]) {
        let per_two_steps = 0.5 / self.step;
        for member in members {
            let rows = &solver.rows[member.rows.clone()];
            member.borne += impulse_of(rows).length();
            member.slipped |= rows[0].impulse.abs() >= member.joint.winch.force * self.step;
            let tracks = &mut self.tracks[member.rows.start - self.first_row..];
            for ((row, track), stretching) in rows.iter().zip(tracks).zip(&mut member.stretching) {
                // A joint moves at its mean rate, so its give follows the mean of the last two forces.
                *stretching = (track.impulse + row.impulse) * per_two_steps;
                track.advance(row, row.rate(&solver.bodies), self.step);
            }
        }
        for (body, (frame, guess)) in self.frames.iter_mut().zip(&mut self.guesses).enumerate() {
            let (start, end) = (before[body], solver.bodies[body].velocity);
            let mean = (start + end) * 0.5;
            *frame = frame.after(&mean, self.step);
            *guess = mean + (end - start) * (1.0 - self.unresolved.sqrt());
        }
    }
}

impl Track {
    /// A joint's rate is taken to change by what its mean direction shows: at the end it is the
    /// row's rate, plus `midway`, less the rate at the start.
    #[inline(always)]
    fn aim(&self, row: &mut Row, rule: Rule, step: f64) {
        let lead = self.midway - self.rate;
        if let Kind::Brake(most) = self.kind {
            // It is a damper that would take its greatest impulse at the rate that it last slipped,
            // or at the rate that any more than that would give it. So it can only take energy.
            let rigid = row.inverse_mass - row.softness;
            let slip = self.rate.abs().max((self.impulse.abs() - most) * rigid);
            return row.soften(-lead, most / slip.max(REDUNDANCY * most * rigid));
        }
        match rule {
            Rule::Hold { speed, .. } => {
                row.target = row.softness * self.impulse - self.offset - speed - lead;
            }
            Rule::Motor { speed, stops, .. } => {
                let position = self.offset + 0.5 * step * self.rate;
                row.target = speed_within(speed, stops, position, step) - lead;
            }
            Rule::Spring { stiffness, damping } => {
                let gain = 0.5 * step * (0.5 * stiffness * step + damping);
                row.soften(-self.midway - stiffness * step * self.offset / gain, gain);
            }
        }
    }

    /// `rate` is the row's, at the end of the substep.
    #[inline(always)]
    fn advance(&mut self, row: &Row, rate: f64, step: f64) {
        self.offset = match self.kind {
            Kind::Fixed | Kind::Brake(_) => 0.0,
            Kind::Limit => (rate + row.softness * row.impulse - row.target).max(0.0),
            Kind::Free => self.offset + 0.5 * step * (self.midway + rate),
        };
        (self.rate, self.impulse) = (rate + (self.midway - self.rate), row.impulse);
    }
}
