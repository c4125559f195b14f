//! The contact solver: the least impulses that stop a set of contacts from closing.
//!
//! Every impulse is applied equally to both of its bodies, so momentum is kept whether or not the
//! solution converges. Impulses along normals never pull. Rows are visited in the order given, so
//! the same rows in the same order give the same bits. A small set is solved to rounding; a large
//! one gets a bounded number of Gauss-Seidel sweeps, and [`Solver::lossless_scale`] says how to
//! keep the result from adding energy.

mod pivot;
mod row;

use pivot::Pivoter;
pub use row::{Give, Line, Row, Seat, Twist};

use super::mover::{Link, Slot};
use super::tolerances::{HEAP_PAIRS, MAX_LEVERAGE, MAX_SWEEPS, ROUNDING, TRIAL_SWEEPS};

/// How often friction and the normal impulses are solved in turn.
const FRICTION_PASSES: usize = 4;

/// Friction at a point: a row whose impulse is at most `coefficient` times that of another.
#[derive(Clone, Copy, Debug)]
pub struct Rub {
    pub row: Row,
    pub pressed_by: usize,
    pub coefficient: f64,
}

/// Whose a seat is, and how it came in.
#[derive(Clone, Copy, Debug)]
pub struct Guest {
    pub slot: Slot,
    pub start: Twist,
    /// The sum of the sizes of the impulses on it.
    pub load: f64,
}

/// A row's impulse before the latest sweep, and how it last changed.
struct Trend {
    before: f64,
    direction: f64,
}

#[derive(Default)]
pub struct Solver {
    pub seats: Vec<Seat>,
    /// Beside `seats`.
    pub guests: Vec<Guest>,
    pub rows: Vec<Row>,
    pub rubs: Vec<Rub>,
    /// By slot: the place of its seat.
    seating: Vec<Link>,
    trends: Vec<Trend>,
    pivoter: Pivoter,
    saved: (Vec<Seat>, Vec<Row>),
}

impl Solver {
    /// Makes ready for a new set of contacts among `slots` movers.
    pub fn clear(&mut self, slots: usize) {
        for guest in self.guests.drain(..) {
            self.seating[guest.slot.index()] = Link::NONE;
        }
        self.seating.resize(slots.max(self.seating.len()), Link::NONE);
        self.seats.clear();
        self.rows.clear();
        self.rubs.clear();
    }

    /// The index of a mover's seat, which is made if need be.
    #[inline(always)]
    pub fn seat(&mut self, slot: Slot, make: impl FnOnce() -> Seat) -> u32 {
        if let Some(place) = self.seating[slot.index()].place() {
            return place as u32;
        }
        let (place, seat) = (self.seats.len(), make());
        self.seats.push(seat);
        self.guests.push(Guest { slot, start: seat.twist, load: 0.0 });
        self.seating[slot.index()] = Link::to(place);
        place as u32
    }

    #[inline(always)]
    pub fn add_row(&mut self, seats: [u32; 2], line: Line, target: f64) {
        self.rows.push(Row::new(seats, line, target, &self.seats));
    }

    pub fn add_rub(&mut self, pressed_by: usize, line: Line, coefficient: f64) {
        let row = Row::new(self.rows[pressed_by].seats, line, 0.0, &self.seats);
        self.rubs.push(Rub { row, pressed_by, coefficient });
    }

    /// Starts every row afresh from the seats as they are.
    pub fn restart(&mut self) {
        let rubs = self.rubs.iter_mut().map(|rub| &mut rub.row);
        self.rows.iter_mut().chain(rubs).for_each(|row| row.restart(&self.seats));
    }

    /// Sweeps until no rate changes by more than `tolerance`, and says whether that happened.
    pub fn relax(&mut self, sweeps: usize, tolerance: f64) -> bool {
        (0..sweeps).any(|_| self.sweep_rubs().max(self.sweep_rows()) <= tolerance)
    }

    /// As [`Solver::relax`], but carries on after each sweep in the direction that the impulses have
    /// been going: nonsmooth conjugate gradients. Over many sweeps that converges far sooner.
    pub fn relax_with_momentum(&mut self, sweeps: usize, tolerance: f64) {
        let mut trends = std::mem::take(&mut self.trends);
        trends.clear();
        trends.extend(self.rows.iter().map(|row| Trend { before: row.impulse, direction: 0.0 }));
        let mut last_size = 0.0;
        for _ in 1..sweeps {
            if self.relax(1, tolerance) {
                break;
            }
            let squared = |(row, trend): (&Row, &Trend)| {
                (row.impulse - trend.before) * (row.impulse - trend.before) * row.give
            };
            let size: f64 = self.rows.iter().zip(&trends).map(squared).sum();
            let share = if size < last_size { size / last_size } else { 0.0 };
            for (row, trend) in self.rows.iter_mut().zip(&mut trends) {
                row.set_impulse((row.impulse + share * trend.direction).max(0.0), &mut self.seats);
                *trend = Trend { before: row.impulse, direction: row.impulse - trend.before };
            }
            last_size = size;
        }
        self.relax(1, tolerance);
        self.trends = trends;
    }

    fn sweep_rows(&mut self) -> f64 {
        let mut largest = 0.0;
        for row in &mut self.rows {
            let wanted = row.impulse + row.shortfall(&self.seats) * row.mass;
            let change = row.set_impulse(if wanted > 0.0 { wanted } else { 0.0 }, &mut self.seats);
            largest = if change > largest { change } else { largest };
        }
        largest
    }

    /// Each step takes as much energy as friction can, and so never adds any.
    pub fn sweep_rubs(&mut self) -> f64 {
        let mut largest: f64 = 0.0;
        for Rub { row, pressed_by, coefficient } in &mut self.rubs {
            let most = *coefficient * self.rows[*pressed_by].impulse;
            let wanted = row.impulse + row.shortfall(&self.seats) * row.mass;
            largest = largest.max(row.set_impulse(wanted.min(most).max(-most), &mut self.seats));
        }
        largest
    }

    /// Solves to rounding if the set is small, and says whether it did.
    pub fn solve(&mut self) -> bool {
        if self.rows.len() == 1 && self.rubs.is_empty() {
            self.sweep_rows();
            return true;
        }
        let speed = self.speed();
        if self.rows.len() > 2 * HEAP_PAIRS {
            return self.relax(MAX_SWEEPS, ROUNDING * speed);
        }
        for _ in 0..FRICTION_PASSES {
            if self.relax(TRIAL_SWEEPS, ROUNDING * speed) {
                return true;
            }
            if !self.pivot(speed) {
                return false;
            }
            if self.rubs.is_empty() {
                break;
            }
        }
        true
    }

    /// The scale of the rates, and so of their rounding.
    fn speed(&self) -> f64 {
        let of_row = |row: &Row| {
            let of_side = |side: usize| {
                let twist = self.guests[row.seats[side] as usize].start;
                twist.linear.abs().element_sum() + (twist.spin * row.line.arms[side]).abs()
            };
            of_side(0) + of_side(1) + row.target.max(0.0)
        };
        self.rows.iter().map(of_row).fold(0.0, f64::max)
    }

    fn pivot(&mut self, speed: f64) -> bool {
        self.saved.0.clone_from(&self.seats);
        self.saved.1.clone_from(&self.rows);
        // A light body between heavy ones feels the rounding of their great impulses. Impulses
        // too great even for that are growing without end, since the set has no solution.
        let tolerance = |rows: &[Row]| {
            let greatest = rows.iter().map(|row| row.impulse * row.give).fold(speed, f64::max);
            if greatest > MAX_LEVERAGE * speed { -1.0 } else { ROUNDING * greatest }
        };
        let solved = self.pivoter.solve(&mut self.rows, &mut self.seats, tolerance);
        if !solved {
            self.seats.clone_from(&self.saved.0);
            self.rows.clone_from(&self.saved.1);
        }
        solved
    }

    fn all_rows(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().chain(self.rubs.iter().map(|rub| &rub.row))
    }

    /// The factor on every impulse at which they would neither add energy nor take any.
    pub fn lossless_scale(&self) -> f64 {
        let taken: f64 = self.all_rows().map(|row| -row.impulse * row.start).sum();
        let stored = |(seat, guest): (&Seat, &Guest)| {
            let change = seat.twist - guest.start;
            let part =
                |change: f64, give: f64| if give > 0.0 { change * change / give } else { 0.0 };
            part(change.linear.length(), seat.give.linear.x) + part(change.spin, seat.give.spin)
        };
        let given: f64 = self.seats.iter().zip(&self.guests).map(stored).sum();
        if given > 0.0 { (2.0 * taken / given).max(0.0) } else { 1.0 }
    }

    pub fn scale(&mut self, factor: f64) {
        for row in self.rows.iter_mut().chain(self.rubs.iter_mut().map(|rub| &mut rub.row)) {
            row.set_impulse(row.impulse * factor, &mut self.seats);
        }
    }

    /// Each mover that took an impulse, and its new twist.
    pub fn results(&mut self) -> impl Iterator<Item = (Slot, Twist)> {
        for row in self.rows.iter().chain(self.rubs.iter().map(|rub| &rub.row)) {
            row.seats.iter().for_each(|&seat| self.guests[seat as usize].load += row.impulse.abs());
        }
        let moved = |(seat, guest): &(&Seat, &Guest)| guest.load > 0.0 && seat.give.linear.x > 0.0;
        let moved = self.seats.iter().zip(&self.guests).filter(moved);
        moved.map(|(seat, guest)| (guest.slot, seat.result(guest.load)))
    }
}
