//! The constraint solver: the least impulses, within their limits, that bring a set of rows to
//! their targets. Contacts, friction, joints and motors are all such rows.
//!
//! Every impulse is applied equally to both of its bodies, so momentum is kept whether or not the
//! solution converges. The same rows in the same order give the same bits. A set that is small, or
//! long and thin, is solved to rounding by [`direct`]. Any other gets a bounded number of
//! Gauss-Seidel iterations, which [`batches`] run on several rows at once.

mod batches;
mod body;
mod contact_batch;
mod direct;
mod envelope;
mod lanes;
mod rod_batch;
mod row;

pub use batches::Batches;
pub use body::{InverseMass, SolverBody, Velocity};
pub use contact_batch::FlatContact;
pub use rod_batch::Rod;
pub use row::{Jacobian, Limits, Row};

use direct::Direct;

use super::slot::{Link, Slot};
use super::tolerances::{
    MAX_ITERATIONS, ROUNDING, THIN_HEAP_PRECISION, THIN_HEAP_STEPS, TRIAL_ITERATIONS,
};

/// Which mover a solver body stands for, and how it came in.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    pub slot: Slot,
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
    /// By slot: the place of its solver body.
    places: Vec<Link>,
    direct: Direct,
    /// Roughly the multiplications done since [`Self::take_work`].
    work: usize,
}

/// The multiplications in one visit to a row.
const ROW_WORK: usize = 24;

impl Solver {
    /// Makes ready for a new set of rows among `slots` movers.
    pub fn clear(&mut self, slots: usize) {
        for origin in self.origins.drain(..) {
            self.places[origin.slot.index()] = Link::NONE;
        }
        self.places.resize(slots.max(self.places.len()), Link::NONE);
        self.bodies.clear();
        self.rows.clear();
    }

    /// The index of a mover's solver body, which is made if need be.
    #[inline(always)]
    pub fn body(&mut self, slot: Slot, make: impl FnOnce() -> SolverBody) -> u32 {
        if let Some(place) = self.places[slot.index()].place() {
            return place as u32;
        }
        let (place, body) = (self.bodies.len(), make());
        self.bodies.push(body);
        self.origins.push(Origin { slot, start: body.velocity, load: 0.0 });
        self.places[slot.index()] = Link::to(place);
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
        if self.relax(TRIAL_ITERATIONS, ROUNDING * speed) {
            return Outcome::Solved;
        }
        match self.direct.solve(
            &mut self.rows,
            &mut self.bodies,
            speed,
            (usize::MAX, ROUNDING),
            &mut self.work,
        ) {
            Outcome::Approximate if self.relax(MAX_ITERATIONS, ROUNDING * speed) => Outcome::Solved,
            outcome => outcome,
        }
    }

    /// Solves a thin heap well enough, if a few factorisations will do it, and says whether they did.
    pub fn try_directly(&mut self) -> bool {
        let (speed, effort) = (self.speed(), (THIN_HEAP_STEPS, THIN_HEAP_PRECISION));
        self.direct.solve(&mut self.rows, &mut self.bodies, speed, effort, &mut self.work)
            == Outcome::Solved
    }

    pub fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.work)
    }

    /// The scale of the rates, and so of their rounding.
    fn speed(&self) -> f64 {
        let of_row = |row: &Row| {
            let of_side = |side: usize| {
                let start = self.origins[row.bodies[side] as usize].start;
                start.linear.abs().element_sum() + (start.spin * row.jacobian.arms[side]).abs()
            };
            let target =
                if row.limits == Limits::PUSH { row.target.max(0.0) } else { row.target.abs() };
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
        let taken: f64 = self.rows.iter().map(|row| -row.impulse * row.start).sum();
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
    pub fn results(&self) -> impl Iterator<Item = (Slot, Velocity)> {
        let all = self.bodies.iter().zip(&self.origins);
        let moved =
            all.filter(|(body, origin)| origin.load > 0.0 && body.inverse_mass.is_movable());
        moved.map(|(body, origin)| (origin.slot, body.result(origin.load)))
    }
}
