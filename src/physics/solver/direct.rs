//! Solving many rows at once, whatever the ratio of their masses.
//!
//! Each row is either *free*, and solved as an equation, or *held* at one of its limits. A trial
//! solves the free rows together. Then every free row that has passed a limit is held, every held
//! row that would do better free is freed, and the trial is made again: this is block pivoting
//! (Júdice and Pires, 1994). That can go round in a circle, so after a few trials the impulses go
//! only as far as their limits allow, and just the rows that stop them are held. Then each trial is
//! nearer to the answer than the last, and it is safe to stop at any.
//!
//! Each row gives a little to a change of its impulse, so that redundant rows need no special
//! care. Solving again takes out what is left, and mends the rounding too.

use super::factor::{Factor, Line};
use super::pattern::{NO_BODY, Pattern};
use super::{Limits, Row, SolverBody};
use crate::physics::tolerances::{MAX_LEVERAGE, REDUNDANCY, ROUNDING, STILL};

/// The updates that a factor may take: enough for a net of 25 knots a side.
const MOST_UPDATES: usize = 60_000;

/// In so many trials, all the rows that have passed a limit are held at once.
const BOLD_TRIALS: usize = 4;

/// The share of a step by which rounding may put a trial out.
const NOISE: f64 = 10.0 * ROUNDING / REDUNDANCY;

/// The multiplications for each row of a trial, and for each update of a factor.
const LINE_WORK: usize = 100;
const UPDATE_WORK: usize = 40;

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Free,
    AtLeast,
    AtMost,
}

#[derive(Clone, Copy)]
struct Unknown {
    row: u32,
    /// Whether the row's second body is its line's first.
    flipped: bool,
    status: Status,
    /// How far its impulse may change either way, and how far the last trial changed it.
    least: f64,
    most: f64,
    change: f64,
    /// A change within the limits, which is no worse than none.
    safe: f64,
    /// Before the step, and as the last trial would leave it.
    shortfall: f64,
    left: f64,
    stiffness: f64,
    inverse_mass: f64,
}

/// How a step ended.
#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    /// Every row is within its limits, and at its target if those allow.
    Taken,
    /// The trials ran out, and the rows have only been brought nearer.
    Short,
    /// The rows contradict each other, and nothing has been changed.
    Refused,
}

#[derive(Default)]
struct System<const D: usize> {
    factor: Factor<D>,
    /// Whether `factor` is that of the rows that are now free.
    fresh: bool,
    /// Beside each other, for the rows that are factorised.
    lines: Vec<Line<D>>,
    unknowns: Vec<Unknown>,
    /// By node: the square roots of its inverse masses, and the trial's change of its velocity.
    scales: Vec<[f64; D]>,
    changes: Vec<[f64; D]>,
}

#[derive(Default)]
pub struct Direct {
    pattern: Pattern,
    edges: Vec<[u32; 2]>,
    level: System<3>,
    solid: System<4>,
    has_height: bool,
    /// Roughly the multiplications done.
    pub work: usize,
}

impl Direct {
    /// Takes on the rows that are to be factorised. False if that would cost too much.
    pub fn prepare(&mut self, rows: &[Row], bodies: &[SolverBody]) -> bool {
        let movable = |body: u32| {
            if bodies[body as usize].inverse_mass.is_movable() { body } else { NO_BODY }
        };
        self.edges.clear();
        self.has_height = false;
        for row in rows.iter().filter(|row| row.factorised) {
            let edge = row.bodies.map(movable);
            if self.edges.last() != Some(&edge) {
                self.edges.push(edge);
            }
            self.has_height |= row.jacobian.direction.z != 0.0;
        }
        let most = MOST_UPDATES + 4 * self.edges.len();
        let affordable = self.pattern.find(&mut self.edges, bodies.len(), most);
        self.work += LINE_WORK * rows.len();
        match (affordable, self.has_height) {
            (true, true) => self.solid.prepare(&self.pattern, rows, bodies),
            (true, false) => self.level.prepare(&self.pattern, rows, bodies),
            (false, _) => self.work += UPDATE_WORK * most,
        }
        affordable
    }

    /// The most multiplications that a trial of those rows takes.
    pub fn trial_work(&self) -> usize {
        let lines = if self.has_height { self.solid.lines.len() } else { self.level.lines.len() };
        LINE_WORK * lines.max(1) + UPDATE_WORK * self.pattern.updates.len()
    }

    /// Takes in the rows' Jacobians and softnesses, and guesses which are free.
    pub fn aim(&mut self, rows: &[Row], bodies: &[SolverBody], tolerance: f64) {
        match self.has_height {
            true => self.solid.aim(rows, bodies, tolerance),
            false => self.level.aim(rows, bodies, tolerance),
        }
    }

    /// For a further step toward the same aim, in which the limits of friction may `follow` the
    /// normal impulses. Returns the greatest change of a rate that any row still calls for.
    pub fn review(&mut self, rows: &[Row], bodies: &[SolverBody], follow: bool) -> f64 {
        let (unknowns, fresh) = match self.has_height {
            true => (&mut self.solid.unknowns, &mut self.solid.fresh),
            false => (&mut self.level.unknowns, &mut self.level.fresh),
        };
        let mut greatest = 0.0_f64;
        for unknown in unknowns {
            let row = &rows[unknown.row as usize];
            unknown.shortfall = row.shortfall(bodies);
            if follow {
                let was_shut = unknown.least == unknown.most;
                unknown.take_limits(row, rows);
                if was_shut && unknown.least < unknown.most {
                    (unknown.status, *fresh) = (Status::Free, false);
                }
            }
            let wanted = (unknown.shortfall * row.mass).min(unknown.most).max(unknown.least);
            greatest = greatest.max(wanted.abs() * row.inverse_mass);
        }
        greatest
    }

    /// Frees the contacts that were not parting before any impulse. Iteration leaves many of a column
    /// unloaded, which is a poor guess.
    pub fn free_closing(&mut self, rows: &[Row], tolerance: f64) {
        for unknown in self.unknowns() {
            let row = &rows[unknown.row as usize];
            if row.limits == Limits::PUSH && row.mass > 0.0 && row.start <= row.target + tolerance {
                unknown.status = Status::Free;
            }
        }
    }

    fn unknowns(&mut self) -> &mut [Unknown] {
        if self.has_height { &mut self.solid.unknowns } else { &mut self.level.unknowns }
    }

    /// Keeps every impulse that has a limit as it is, in the next step.
    pub fn hold_limited(&mut self, rows: &[Row], bodies: &[SolverBody]) {
        self.aim(rows, bodies, 0.0);
        for unknown in self.unknowns().iter_mut().filter(|each| each.least.is_finite()) {
            (unknown.least, unknown.most, unknown.status) = (0.0, 0.0, Status::AtLeast);
        }
    }

    /// Makes at most so many `trials`. `speed` is the scale of the rates.
    pub fn step(
        &mut self,
        rows: &mut [Row],
        bodies: &mut [SolverBody],
        speed: f64,
        trials: usize,
    ) -> Step {
        let (pattern, work) = (&self.pattern, &mut self.work);
        let (settled, unknowns) = match self.has_height {
            true => (self.solid.pivot(pattern, speed, trials, work), &mut self.solid.unknowns),
            false => (self.level.pivot(pattern, speed, trials, work), &mut self.level.unknowns),
        };
        // An impulse far larger than the rates call for can only come of rows that contradict each
        // other.
        let off = |u: &Unknown| if u.status == Status::Free { u.shortfall.abs() } else { 0.0 };
        let speed = unknowns
            .iter()
            .map(off)
            .fold(speed, |most, next| if next > most { next } else { most });
        let bearable = |u: &Unknown| u.change.abs() * u.inverse_mass <= MAX_LEVERAGE * speed;
        if !unknowns.iter().all(bearable) {
            return Step::Refused;
        }
        for unknown in unknowns {
            let row = &mut rows[unknown.row as usize];
            let Unknown { change, least, most, .. } = *unknown;
            let change = change.min(most).max(least);
            row.set_impulse(row.impulse + change, bodies);
            (unknown.least, unknown.most) = (least - change, most - change);
        }
        if settled { Step::Taken } else { Step::Short }
    }
}

impl Unknown {
    #[inline(always)]
    fn is_loose(&self, tolerance: f64) -> bool {
        let inward = if self.status == Status::AtLeast { self.left } else { -self.left };
        inward > tolerance && self.least < self.most
    }

    /// The share of the way from `safe` to `change` at which it reaches the limit that `change` is
    /// past.
    fn room(&self) -> f64 {
        let limit = if self.change < self.least { self.least } else { self.most };
        ((limit - self.safe) / (self.change - self.safe)).max(0.0)
    }

    /// Frees or holds it after a trial. With no `share` this is block pivoting; with one, the
    /// impulses have gone only that share of the way.
    fn pivot(&mut self, tolerance: f64, share: Option<f64>) {
        if self.status != Status::Free {
            if share.is_none_or(|share| share == 1.0) && self.is_loose(tolerance) {
                self.status = Status::Free;
            }
        } else if self.excess() > tolerance && share.is_none_or(|share| self.room() <= share) {
            self.status = if self.change < self.least { Status::AtLeast } else { Status::AtMost };
        }
        if let Some(share) = share {
            self.safe =
                (self.safe + share * (self.change - self.safe)).min(self.most).max(self.least);
        }
    }

    /// How far the last trial took it past a limit, as a rate.
    #[inline(always)]
    fn excess(&self) -> f64 {
        let (under, over) = (self.least - self.change, self.change - self.most);
        self.inverse_mass * if under > over { under } else { over }
    }

    #[inline(always)]
    fn take_limits(&mut self, row: &Row, rows: &[Row]) {
        let (least, most) = if row.mass > 0.0 { row.limits.range(rows) } else { (0.0, 0.0) };
        (self.least, self.most) = (least - row.impulse, most - row.impulse);
    }
}

impl<const D: usize> System<D> {
    fn prepare(&mut self, pattern: &Pattern, rows: &[Row], bodies: &[SolverBody]) {
        self.scales.clear();
        self.scales.extend(pattern.bodies.iter().map(|&body| {
            let inverse = &bodies[body as usize].inverse_mass;
            let all = [inverse.linear.x, inverse.linear.y, inverse.spin, inverse.linear.z];
            std::array::from_fn(|i| all[i].sqrt())
        }));
        self.scales.push([0.0; D]);
        self.lines.clear();
        self.unknowns.clear();
        for (index, row) in (0..).zip(rows).filter(|(_, row)| row.factorised) {
            let [a, b] = row.bodies.map(|body| pattern.node(body));
            let nodes = [a.min(b), a.max(b)];
            let block = pattern.block(nodes[0], nodes[1]);
            self.lines.push(Line { nodes, block, directions: [[0.0; D]; 2] });
            self.unknowns.push(Unknown {
                row: index,
                flipped: b < a,
                status: Status::Free,
                least: 0.0,
                most: 0.0,
                change: 0.0,
                safe: 0.0,
                shortfall: 0.0,
                left: 0.0,
                stiffness: 0.0,
                inverse_mass: 0.0,
            });
        }
    }

    fn aim(&mut self, rows: &[Row], bodies: &[SolverBody], tolerance: f64) {
        self.fresh = false;
        for (line, unknown) in self.lines.iter_mut().zip(&mut self.unknowns) {
            let row = &rows[unknown.row as usize];
            let (way, arms) = (row.jacobian.direction, row.jacobian.arms);
            let sides = [[way.x, way.y, arms[0], way.z], [-way.x, -way.y, -arms[1], -way.z]];
            for end in 0..2 {
                let side = &sides[end ^ usize::from(unknown.flipped)];
                let scale = &self.scales[line.nodes[end] as usize];
                line.directions[end] = std::array::from_fn(|i| side[i] * scale[i]);
            }
            unknown.take_limits(row, rows);
            unknown.shortfall = row.shortfall(bodies);
            unknown.inverse_mass = row.inverse_mass;
            unknown.stiffness = row.softness.max(REDUNDANCY * row.inverse_mass).recip();
            // A row stays held if it is pressed against the limit that it is at, or next to.
            let Unknown { least, most, shortfall, .. } = *unknown;
            let near = 0.1 * row.impulse.abs();
            unknown.status = if least >= -near && shortfall + tolerance < least * row.inverse_mass {
                Status::AtLeast
            } else if most <= near && shortfall - tolerance > most * row.inverse_mass {
                Status::AtMost
            } else if least == most {
                Status::AtLeast
            } else {
                Status::Free
            };
        }
    }

    /// Says whether a trial was found that needs no row to be freed or held.
    fn pivot(&mut self, pattern: &Pattern, speed: f64, trials: usize, work: &mut usize) -> bool {
        for unknown in &mut self.unknowns {
            unknown.safe = unknown.least.max(0.0).min(unknown.most);
        }
        let (mut bold, mut spreading) = (BOLD_TRIALS, 0);
        for _ in 0..trials {
            *work += LINE_WORK * self.lines.len();
            if !std::mem::replace(&mut self.fresh, true) {
                *work += UPDATE_WORK * pattern.updates.len();
                self.factorise(pattern);
            }
            let tolerance = NOISE * self.try_out(pattern) + STILL * speed;
            let (loose, past) = self.judge(tolerance);
            if !loose && !past {
                return true;
            }
            self.fresh = false;
            spreading = if past { 0 } else { spreading + 1 };
            if spreading == 3 && bold > 0 {
                self.free_the_nearly_loose();
            }
            let share = if past && bold > 0 { None } else { Some(self.advance(tolerance)) };
            bold -= usize::from(share.is_none());
            for unknown in &mut self.unknowns {
                unknown.pivot(tolerance, share);
            }
        }
        self.unknowns.iter_mut().for_each(|unknown| unknown.change = unknown.safe);
        false
    }

    fn factorise(&mut self, pattern: &Pattern) {
        self.factor.set_identity(pattern);
        for (line, unknown) in self.lines.iter().zip(&self.unknowns) {
            if unknown.status == Status::Free {
                self.factor.stiffen(line, unknown.stiffness);
            }
        }
        self.factor.factorise(pattern);
    }

    /// Finds the changes of the velocities. Returns the scale of the step, as a rate.
    fn try_out(&mut self, pattern: &Pattern) -> f64 {
        self.changes.clear();
        self.changes.resize(self.scales.len(), [0.0; D]);
        let mut scale = 0.0;
        for (line, unknown) in self.lines.iter().zip(&mut self.unknowns) {
            let size;
            (unknown.change, size) = match unknown.status {
                Status::Free => (unknown.stiffness * unknown.shortfall, unknown.shortfall),
                Status::AtLeast => (unknown.least, unknown.least * unknown.inverse_mass),
                Status::AtMost => (unknown.most, unknown.most * unknown.inverse_mass),
            };
            scale = if size.abs() > scale { size.abs() } else { scale };
            if unknown.change != 0.0 {
                line.add_to(&mut self.changes, unknown.change);
            }
        }
        self.factor.solve(pattern, &mut self.changes);
        scale
    }

    /// Finds the change of each free impulse. Says whether any held row would do better free, and
    /// whether any free one is past a limit.
    fn judge(&mut self, tolerance: f64) -> (bool, bool) {
        let (mut loose, mut past) = (false, false);
        for (line, unknown) in self.lines.iter().zip(&mut self.unknowns) {
            unknown.left = unknown.shortfall - line.dot(&self.changes);
            if unknown.status == Status::Free {
                unknown.change = unknown.stiffness * unknown.left;
                past |= unknown.excess() > tolerance;
            } else {
                loose |= unknown.is_loose(tolerance);
            }
        }
        (loose, past)
    }

    /// Frees the one-sided rows that are nearly taut. A pull would otherwise spread along a chain
    /// of ropes by only one link in a trial.
    fn free_the_nearly_loose(&mut self) {
        let is_slack =
            |each: &&mut Unknown| each.status == Status::AtLeast && each.most == f64::INFINITY;
        let pull =
            self.unknowns.iter_mut().filter(is_slack).map(|each| each.left).fold(0.0, f64::max);
        for unknown in self.unknowns.iter_mut().filter(is_slack).filter(|each| each.left > -pull) {
            unknown.status = Status::Free;
        }
    }

    /// The share of the way from the safe changes to the trial's that the limits allow.
    fn advance(&self, tolerance: f64) -> f64 {
        let past = self.unknowns.iter().filter(|unknown| unknown.excess() > tolerance);
        past.map(Unknown::room).fold(1.0, f64::min)
    }
}
