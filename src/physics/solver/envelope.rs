//! The Cholesky factor of a set of rows, kept only where it can be other than zero.
//!
//! Two rows are coupled only through a body that they share. With the rows in breadth-first order
//! over the bodies, each is coupled to none but the few just before it in a chain or a stack, and
//! so the cost of those grows only with their length.

use super::{Row, SolverBody};
use crate::physics::tolerances::REDUNDANCY;

const UNSEEN: u32 = u32::MAX;

#[derive(Default)]
pub struct Envelope {
    /// For each row of the factor: the first column that is kept, and where the row ends in `values`.
    spans: Vec<(usize, usize)>,
    values: Vec<f64>,
    /// By body, a number that each method uses in its own way.
    marks: Vec<u32>,
    /// By body, its latest entry in `links`; each of those is a row and the body's entry before.
    heads: Vec<u32>,
    links: Vec<(u32, u32)>,
    queue: Vec<u32>,
}

impl Envelope {
    /// Lists the rows in an order that keeps the factor narrow.
    pub fn order(&mut self, rows: &[Row], bodies: &[SolverBody], order: &mut Vec<u32>) {
        self.heads.clear();
        self.heads.resize(bodies.len(), UNSEEN);
        self.links.clear();
        for (index, row) in rows.iter().enumerate().rev() {
            for body in movable(row, bodies) {
                self.links.push((index as u32, self.heads[body]));
                self.heads[body] = self.links.len() as u32 - 1;
            }
        }
        self.marks.clear();
        self.marks.resize(bodies.len(), UNSEEN);
        order.clear();
        for start in 0..bodies.len() {
            if self.marks[start] == UNSEEN && self.heads[start] != UNSEEN {
                // The first search ends at one end of the island, and the second starts from there.
                let listed = order.len();
                let end = self.search(start, rows, bodies, order);
                self.queue.iter().for_each(|&body| self.marks[body as usize] = UNSEEN);
                order.truncate(listed);
                self.search(end, rows, bodies, order);
            }
        }
        // Leaves first, so that the branches of a tree do not fill in.
        order.reverse();
    }

    /// Adds the rows of one island, breadth first. Returns the last body reached.
    fn search(
        &mut self,
        start: usize,
        rows: &[Row],
        bodies: &[SolverBody],
        order: &mut Vec<u32>,
    ) -> usize {
        self.queue.clear();
        self.queue.push(start as u32);
        self.marks[start] = 0;
        let mut next = 0;
        while let Some(&body) = self.queue.get(next) {
            let mut link = self.heads[body as usize];
            while let Some(&(row, earlier)) = self.links.get(link as usize) {
                let mut listed = false;
                for other in movable(&rows[row as usize], bodies) {
                    if self.marks[other] == UNSEEN {
                        self.marks[other] = self.queue.len() as u32;
                        self.queue.push(other as u32);
                    }
                    listed |= (self.marks[other] as usize) < next;
                }
                if !listed {
                    order.push(row);
                }
                link = earlier;
            }
            next += 1;
        }
        self.queue[next - 1] as usize
    }

    /// Finds the shape of the factor of the `chosen` rows. Returns the multiplications that it takes.
    pub fn lay_out(&mut self, rows: &[Row], bodies: &[SolverBody], chosen: &[u32]) -> usize {
        self.marks.clear();
        self.marks.resize(bodies.len(), UNSEEN);
        self.spans.clear();
        let (mut end, mut work) = (0, 0);
        for (place, &row) in chosen.iter().enumerate() {
            let mut first = place;
            for body in movable(&rows[row as usize], bodies) {
                self.marks[body] = self.marks[body].min(place as u32);
                first = first.min(self.marks[body] as usize);
            }
            let width = place - first + 1;
            end += width;
            work += width * (width / 2 + ENTRY_WORK);
            self.spans.push((first, end));
        }
        work
    }

    /// Factorises the rows that were laid out.
    pub fn factorise(&mut self, rows: &[Row], bodies: &[SolverBody], chosen: &[u32]) {
        self.values.resize(self.spans.last().map_or(0, |span| span.1), 0.0);
        for (i, &(first, end)) in self.spans.iter().enumerate() {
            let row = &rows[chosen[i] as usize];
            let (above, line) = self.values[..end].split_at_mut(end - (i - first + 1));
            for j in first..i {
                let (their_first, their_end) = self.spans[j];
                let shared = j - first.max(their_first);
                let theirs = &above[their_end - 1 - shared..their_end];
                let entry = coupling(row, &rows[chosen[j] as usize], bodies);
                line[j - first] =
                    (entry - dot(&line[j - first - shared..j - first], theirs)) * theirs[shared];
            }
            let left = row.inverse_mass - dot(&line[..i - first], &line[..i - first]);
            // The diagonal is kept as its inverse.
            line[i - first] = (left.max(0.0) + REDUNDANCY * row.inverse_mass).sqrt().recip();
        }
    }

    /// Turns the shortfalls of the factorised rows into the impulses that would make them up.
    pub fn substitute(&self, vector: &mut [f64]) {
        let line = |i: usize| {
            let (first, end) = self.spans[i];
            (first, &self.values[end - (i - first + 1)..end])
        };
        for i in 0..vector.len() {
            let (first, line) = line(i);
            vector[i] = (vector[i] - dot(&vector[first..i], line)) * line[i - first];
        }
        for i in (0..vector.len()).rev() {
            let (first, line) = line(i);
            let impulse = vector[i] * line[i - first];
            vector[first..i]
                .iter_mut()
                .zip(line)
                .for_each(|(value, entry)| *value -= entry * impulse);
            vector[i] = impulse;
        }
    }
}

/// The multiplications for one entry of the factor, besides its dot product.
const ENTRY_WORK: usize = 16;

#[inline(always)]
fn movable(row: &Row, bodies: &[SolverBody]) -> impl Iterator<Item = usize> {
    let indices = row.bodies.into_iter().map(|body| body as usize);
    indices.filter(|&body| bodies[body].inverse_mass.is_movable())
}

#[inline(always)]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).fold(0.0, |sum, (a, b)| sum + a * b)
}

/// The change in one row's rate from a unit impulse in another.
#[inline(always)]
fn coupling(one: &Row, other: &Row, bodies: &[SolverBody]) -> f64 {
    let mut total = 0.0;
    for (i, j, sign) in [(0, 0, 1.0), (0, 1, -1.0), (1, 0, -1.0), (1, 1, 1.0)] {
        if one.bodies[i] == other.bodies[j] {
            let line = |row: &Row, side: usize| (row.jacobian.direction, row.jacobian.arms[side]);
            let inverse_mass = &bodies[one.bodies[i] as usize].inverse_mass;
            total += sign * inverse_mass.coupling(line(one, i), line(other, j));
        }
    }
    total
}
