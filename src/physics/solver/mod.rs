//! The constraint solver: the least impulses, within their limits, that bring a set of rows to
//! their targets. Contacts, friction, joints and motors are all such rows.
//!
//! Every impulse is applied equally to both of its bodies, so momentum is kept whether or not the
//! solution converges. The same rows in the same order give the same bits. Rows are solved together
//! by [`direct`], but for those that the caller leaves to Gauss-Seidel iteration, which [`batches`]
//! run on several contacts at once.

mod batches;
mod body;
mod colouring;
mod contact_batch;
mod direct;
mod factor;
mod joint_batch;
mod lanes;
mod pattern;
mod row;

pub use batches::Batches;
pub use body::{InverseMass, SolverBody, Velocity};
pub use contact_batch::FlatContact;
pub use joint_batch::{FlatAxis, FlatJoint, Guide};
pub use row::{Jacobian, Limits, Row};

use direct::{Direct, Step};

use super::ids::{Link, MoverId};
use super::tolerances::{MAX_FORCE, ROUNDING, STILL};

/// The solver body of the ground and the walls in an island, which is made first.
pub const GROUND: u32 = 0;

/// An impulse as a force that is safe to keep.
#[inline(always)]
pub fn force(impulse: f64, per_second: f64) -> f64 {
    let force = impulse * per_second;
    if force.abs() <= MAX_FORCE { force } else { 0.0 }
}

/// Which mover a solver body stands for, and its velocity before any impulse.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    pub id: MoverId,
    pub start: Velocity,
    /// The sum of the sizes of the impulses on it, once [`Solver::add_up_loads`] has been called.
    pub load: f64,
}

/// How a solution ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    /// To rounding.
    Solved,
    /// The set is too large or too tangled, and the impulses are only near a solution.
    Approximate,
    /// The rows contradict each other, as when a body is crushed.
    Impossible,
}

#[derive(Default)]
pub struct Solver {
    pub bodies: Vec<SolverBody>,
    /// Beside `bodies`.
    pub origins: Vec<Origin>,
    pub rows: Vec<Row>,
    /// By mover: the place of its solver body.
    places: Vec<Link>,
    direct: Direct,
    /// As [`Self::prepare`] found them: whether any rows are factorised, and those that are not.
    factorises: bool,
    iterated: Vec<usize>,
    scale_of_rates: f64,
    /// Roughly the multiplications done since [`Self::take_work`].
    work: usize,
}

/// The multiplications in one visit to a row.
const ROW_WORK: usize = 24;

/// The iterations over a set of rows before it is factorised instead, and over one that must be
/// solved well and cannot be factorised.
pub const FEW_ITERATIONS: usize = 4;
pub const MANY_ITERATIONS: usize = 64;

/// The steps of a direct solution, in all but the last few of which the limits of friction follow
/// the normal impulses; and the trials in each.
const STEPS: usize = 12;
const REFINING_STEPS: usize = 4;
const TRIALS: usize = 32;

/// A step has fewer trials if they would take more multiplications than this, which is a quarter of a
/// tick's budget; but never under a few.
const STEP_WORK: usize = 6_400_000;
const FEWEST_TRIALS: usize = 6;

impl Solver {
    /// Makes ready for a new set of rows among `ids` movers.
    pub fn clear(&mut self, ids: usize) {
        for origin in self.origins.drain(..) {
            self.places[origin.id.index()] = Link::NONE;
        }
        self.places.resize(ids.max(self.places.len()), Link::NONE);
        self.bodies.clear();
        self.rows.clear();
    }

    /// The index of a mover's solver body, which is made if need be.
    #[inline(always)]
    pub fn body(&mut self, id: MoverId, make: impl FnOnce() -> SolverBody) -> u32 {
        if let Some(place) = self.places[id.index()].place() {
            return place as u32;
        }
        let (place, body) = (self.bodies.len(), make());
        self.bodies.push(body);
        self.origins.push(Origin { id, start: body.velocity, load: 0.0 });
        self.places[id.index()] = Link::to(place);
        place as u32
    }

    #[inline(always)]
    pub fn add_row(&mut self, mut row: Row) {
        row.restart(&self.bodies);
        self.rows.push(row);
    }

    /// Gives a row an impulse to start from, within its limits.
    #[inline]
    pub fn warm_start(&mut self, row: usize, impulse: f64) {
        let (least, most) = self.rows[row].limits.range(&self.rows);
        if self.rows[row].mass > 0.0 {
            self.rows[row].set_impulse(impulse.min(most).max(least), &mut self.bodies);
        }
    }

    /// Iterates until no rate changes by more than `tolerance`, and says whether that happened.
    pub fn relax(&mut self, iterations: usize, tolerance: f64) -> bool {
        (0..iterations).any(|_| self.iterate() <= tolerance)
    }

    /// Solves each row in turn, and returns the greatest change of a rate.
    fn iterate(&mut self) -> f64 {
        self.work += ROW_WORK * self.rows.len();
        let mut greatest = 0.0;
        for index in 0..self.rows.len() {
            let range = self.rows[index].limits.range(&self.rows);
            let change = self.rows[index].relax(range, &mut self.bodies);
            greatest = if change > greatest { change } else { greatest };
        }
        greatest
    }

    /// Solves as well as can be done.
    pub fn solve(&mut self) -> Outcome {
        if let [row] = &mut self.rows[..] {
            let range = row.limits.range(&[]);
            row.relax(range, &mut self.bodies);
            return Outcome::Solved;
        }
        let speed = self.speed();
        if self.relax(FEW_ITERATIONS, ROUNDING * speed) {
            return Outcome::Solved;
        }
        let outcome = self.solve_directly(speed);
        if outcome == Outcome::Approximate && self.relax(MANY_ITERATIONS, ROUNDING * speed) {
            return Outcome::Solved;
        }
        outcome
    }

    fn solve_directly(&mut self, speed: f64) -> Outcome {
        if !self.direct.prepare(&self.rows, &self.bodies) {
            return Outcome::Approximate;
        }
        self.direct.aim(&self.rows, &self.bodies, ROUNDING * speed);
        self.direct.free_closing(&self.rows, ROUNDING * speed);
        let affordable = (STEP_WORK / self.direct.trial_work()).max(FEWEST_TRIALS);
        let trials = (TRIALS + self.rows.len().min(4 * TRIALS)).min(affordable);
        let mut off = f64::INFINITY;
        for left in (0..STEPS).rev() {
            match self.direct.step(&mut self.rows, &mut self.bodies, speed, trials) {
                Step::Taken => {}
                Step::Short => break,
                Step::Refused => return Outcome::Impossible,
            }
            // A light body between heavy ones feels the rounding of their great impulses.
            let changes = self.rows.iter().map(|row| row.impulse.abs() * row.inverse_mass);
            let greatest = changes.fold(speed, f64::max);
            let before = off;
            off = self.direct.review(&self.rows, &self.bodies, left >= REFINING_STEPS);
            if off <= ROUNDING * greatest || (off <= STILL * greatest && off > 0.5 * before) {
                return Outcome::Solved;
            }
        }
        Outcome::Approximate
    }

    /// Makes ready to [`Self::improve`] the present rows, whose bodies must then stay the same.
    pub fn prepare(&mut self) {
        self.factorises = self.rows.iter().any(|row| row.factorised)
            && self.direct.prepare(&self.rows, &self.bodies);
        if !self.factorises {
            self.rows.iter_mut().for_each(|row| row.factorised = false);
        }
        self.iterated.clear();
        self.iterated.extend((0..self.rows.len()).filter(|&row| !self.rows[row].factorised));
        self.scale_of_rates = self.speed();
    }

    /// Takes one step toward a solution: the rows that are not factorised are solved in turn, and
    /// then the others together.
    pub fn improve(&mut self) {
        for &index in &self.iterated {
            let range = self.rows[index].limits.range(&self.rows);
            self.rows[index].relax(range, &mut self.bodies);
        }
        self.work += ROW_WORK * self.rows.len();
        if self.factorises {
            let speed = self.scale_of_rates;
            self.direct.aim(&self.rows, &self.bodies, ROUNDING * speed);
            if self.direct.step(&mut self.rows, &mut self.bodies, speed, TRIALS) != Step::Taken {
                self.relax(FEW_ITERATIONS, 0.0);
                self.direct.hold_limited(&self.rows, &self.bodies);
                self.direct.step(&mut self.rows, &mut self.bodies, speed, 1);
            }
        }
    }

    /// Counts so many visits to contacts in [`Batches`], which take several at once.
    pub fn count_batch_visits(&mut self, visits: usize) {
        self.work += visits * ROW_WORK / 2;
    }

    pub fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.work) + std::mem::take(&mut self.direct.work)
    }

    /// The scale of the rates, and so of their rounding.
    fn speed(&self) -> f64 {
        let of_row = |row: &Row| {
            let of_side = |side: usize| {
                let start = self.origins[row.bodies[side] as usize].start;
                start.linear.abs().element_sum() + (start.spin * row.jacobian.arms[side]).abs()
            };
            let target = if matches!(row.limits, Limits::Between(0.0, _)) {
                row.target.max(0.0)
            } else {
                row.target.abs()
            };
            of_side(0) + of_side(1) + target
        };
        self.rows.iter().map(of_row).fold(0.0, f64::max)
    }

    /// Twice the kinetic energy of the changes of velocity.
    pub fn twice_change_energy(&self) -> f64 {
        let of = |(body, origin): (&SolverBody, &Origin)| {
            let change = body.velocity - origin.start;
            body.inverse_mass.momentum_dot(change, change)
        };
        self.bodies.iter().zip(&self.origins).map(of).sum()
    }

    /// The factor on every impulse at which they would neither add energy nor take any.
    pub fn lossless_scale(&self) -> f64 {
        // The work of a belt's friction is not counted as a gain.
        let driven =
            |row: &Row| if let Limits::Friction { .. } = row.limits { row.target } else { 0.0 };
        let taken: f64 = self.rows.iter().map(|row| row.impulse * (driven(row) - row.start)).sum();
        let given = self.twice_change_energy();
        if given > 0.0 { (2.0 * taken / given).max(0.0) } else { 1.0 }
    }

    pub fn scale(&mut self, factor: f64) {
        for row in &mut self.rows {
            row.set_impulse(row.impulse * factor, &mut self.bodies);
        }
    }

    pub fn add_up_loads(&mut self) {
        for row in &self.rows {
            row.bodies
                .iter()
                .for_each(|&body| self.origins[body as usize].load += row.impulse.abs());
        }
    }

    /// Each mover that took a load, and its new velocity.
    pub fn results(&self) -> impl Iterator<Item = (MoverId, Velocity)> {
        let all = self.bodies.iter().zip(&self.origins);
        let moved =
            all.filter(|(body, origin)| origin.load > 0.0 && body.inverse_mass.is_movable());
        moved.map(|(body, origin)| (origin.id, body.result(origin.load)))
    }
}
