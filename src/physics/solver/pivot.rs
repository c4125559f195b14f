//! The exact solution of a small set of contacts, whatever the ratio of their masses.
//!
//! An active-set method, after Lawson and Hanson: solve the loaded rows as equations, let go of a
//! row whose impulse would turn negative, take up the row that is furthest short, and repeat.
//! Each step starts from the bodies' true velocities, so it also mends the rounding of the last.

use super::row::{Row, Seat};
use crate::physics::tolerances::REDUNDANCY;

/// Steps allowed besides two for each row, for refining the answer.
const SPARE_STEPS: usize = 8;

#[derive(Default)]
pub struct Pivoter {
    loaded: Vec<usize>,
    /// The lower triangle of the loaded rows' Cholesky factor, as a square.
    factor: Vec<f64>,
    step: Vec<f64>,
}

impl Pivoter {
    /// Whether every row came within `tolerance` of a solution. If not, there may be none.
    pub fn solve(
        &mut self,
        rows: &mut [Row],
        seats: &mut [Seat],
        tolerance: impl Fn(&[Row]) -> f64,
    ) -> bool {
        self.loaded.clear();
        self.loaded.extend((0..rows.len()).filter(|&row| rows[row].impulse > 0.0));
        for _ in 0..2 * rows.len() + SPARE_STEPS {
            self.factorise(rows, seats);
            self.substitute(rows, seats);
            if let Some(unloaded) = self.take_step(rows, seats) {
                self.loaded.remove(unloaded);
                continue;
            }
            let tolerance = tolerance(rows);
            let idle =
                (0..rows.len()).filter(|row| !self.loaded.contains(row) && rows[*row].mass > 0.0);
            let worst = idle
                .map(|row| (rows[row].shortfall(seats), row))
                .max_by(|a, b| a.0.total_cmp(&b.0));
            match worst {
                Some((shortfall, row)) if shortfall > tolerance => self.loaded.push(row),
                _ if self
                    .loaded
                    .iter()
                    .all(|&row| rows[row].shortfall(seats).abs() <= tolerance) =>
                {
                    return true;
                }
                _ => {}
            }
        }
        false
    }

    fn factorise(&mut self, rows: &[Row], seats: &[Seat]) {
        let size = self.loaded.len();
        self.factor.resize(size * size, 0.0);
        for i in 0..size {
            let row = &rows[self.loaded[i]];
            let (above, line) = self.factor.split_at_mut(i * size);
            for j in 0..i {
                let earlier = &above[j * size..=j * size + j];
                let entry = coupling(row, &rows[self.loaded[j]], seats);
                line[j] = (entry - dot(&line[..j], earlier)) / earlier[j];
            }
            let left = row.give - dot(&line[..i], &line[..i]);
            line[i] = (left.max(0.0) + REDUNDANCY * row.give).sqrt();
        }
    }

    /// Finds the change of impulses that would bring every loaded row to its target.
    fn substitute(&mut self, rows: &[Row], seats: &[Seat]) {
        let size = self.loaded.len();
        self.step.clear();
        for i in 0..size {
            let line = &self.factor[i * size..=i * size + i];
            self.step
                .push((rows[self.loaded[i]].shortfall(seats) - dot(&self.step, line)) / line[i]);
        }
        for i in (0..size).rev() {
            let line = &self.factor[i * size..=i * size + i];
            let change = self.step[i] / line[i];
            self.step[..i].iter_mut().zip(line).for_each(|(step, entry)| *step -= entry * change);
            self.step[i] = change;
        }
    }

    /// Goes as far along the step as leaves no impulse negative, and says which one stopped it.
    fn take_step(&self, rows: &mut [Row], seats: &mut [Seat]) -> Option<usize> {
        let (mut share, mut stopper) = (1.0, None);
        for (place, (&row, &change)) in self.loaded.iter().zip(&self.step).enumerate() {
            if rows[row].impulse + share * change < 0.0 {
                (share, stopper) = (rows[row].impulse / -change, Some(place));
            }
        }
        for (place, (&row, &change)) in self.loaded.iter().zip(&self.step).enumerate() {
            let impulse = (rows[row].impulse + share * change).max(0.0);
            rows[row].set_impulse(if stopper == Some(place) { 0.0 } else { impulse }, seats);
        }
        stopper
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The change in one row's rate from a unit impulse in another.
fn coupling(one: &Row, other: &Row, seats: &[Seat]) -> f64 {
    let mut total = 0.0;
    for (i, j, sign) in [(0, 0, 1.0), (0, 1, -1.0), (1, 0, -1.0), (1, 1, 1.0)] {
        if one.seats[i] == other.seats[j] {
            let lines = (
                (one.line.direction, one.line.arms[i]),
                (other.line.direction, other.line.arms[j]),
            );
            total += sign * seats[one.seats[i] as usize].give.coupling(lines.0, lines.1);
        }
    }
    total
}
