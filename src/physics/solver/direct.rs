//! The exact solution of a set of rows, whatever the ratio of their masses.
//!
//! An active-set method: solve the free rows as equations, stop a row at a limit that it would
//! pass, free the rows that their limits no longer hold back, and repeat. Each step starts from the
//! bodies' true velocities, so it also mends the rounding of the last. The limits of friction
//! follow the normal impulses each time that the rest has been solved.

use super::envelope::Envelope;
use super::{Outcome, ROW_WORK, Row, SolverBody};
use crate::physics::tolerances::{
    DIRECT_WORK, FACTOR_WORK, FACTOR_WORK_PER_ROW, FRICTION_PASSES, MAX_LEVERAGE,
};

/// Steps allowed besides two for each row, for refining the answer.
const SPARE_STEPS: usize = 8;

#[derive(Clone, Copy)]
struct State {
    least: f64,
    most: f64,
    free: bool,
}

#[derive(Default)]
pub struct Direct {
    /// The share of the greatest rate by which any may be off.
    precision: f64,
    envelope: Envelope,
    order: Vec<u32>,
    /// Beside the rows.
    states: Vec<State>,
    /// The free rows in order, as they were last factorised.
    free: Vec<u32>,
    step: Vec<f64>,
    saved: (Vec<SolverBody>, Vec<f64>),
}

impl Direct {
    /// `speed` is the scale of the rates, and `steps` the most factorisations. If the rows are
    /// impossible, they are left as they were.
    pub fn solve(
        &mut self,
        rows: &mut [Row],
        bodies: &mut [SolverBody],
        speed: f64,
        (steps, precision): (usize, f64),
        work: &mut usize,
    ) -> Outcome {
        self.precision = precision;
        self.begin(rows, bodies, speed);
        if self.is_solved(rows, bodies, speed) {
            return Outcome::Solved;
        }
        self.envelope.order(rows, bodies, &mut self.order);
        self.free.clear();
        self.saved.0.clear();
        self.saved.0.extend_from_slice(bodies);
        self.saved.1.clear();
        self.saved.1.extend(rows.iter().map(|row| row.impulse));

        let allowance = FACTOR_WORK + FACTOR_WORK_PER_ROW * rows.len();
        let (until, mut passes) = (*work + DIRECT_WORK * allowance, 0);
        for _ in 0..steps.min(2 * rows.len() + SPARE_STEPS + FRICTION_PASSES) {
            *work += 4 * ROW_WORK * rows.len();
            if *work > until || !self.factorise(rows, bodies, allowance, work) {
                break;
            }
            if !self.take_step(rows, bodies) {
                continue;
            }
            // A light body between heavy ones feels the rounding of their great impulses. Impulses
            // too great even for that are growing without end, since the set has no solution.
            let greatest = greatest_change(rows, speed);
            if greatest > MAX_LEVERAGE * speed || greatest.is_nan() {
                bodies.copy_from_slice(&self.saved.0);
                rows.iter_mut()
                    .zip(&self.saved.1)
                    .for_each(|(row, &impulse)| row.impulse = impulse);
                return Outcome::Impossible;
            }
            if passes < FRICTION_PASSES && !self.free_more(rows, bodies, self.precision * greatest)
            {
                passes +=
                    usize::from(self.follow_friction(rows, bodies, self.precision * greatest));
            }
            self.free_more(rows, bodies, self.precision * greatest);
            if self.is_solved(rows, bodies, speed) {
                return Outcome::Solved;
            }
        }
        Outcome::Approximate
    }

    /// Frees every row but those that are well clear at a limit.
    fn begin(&mut self, rows: &[Row], bodies: &[SolverBody], speed: f64) {
        let state = |row: &Row| {
            let (least, most) = row.limits.range(rows);
            let shortfall = row.shortfall(bodies);
            let held = (row.impulse <= least && shortfall < -self.precision * speed)
                || (row.impulse >= most && shortfall > self.precision * speed);
            State { least, most, free: row.mass > 0.0 && least < most && !held }
        };
        self.states.clear();
        self.states.extend(rows.iter().map(state));
    }

    fn is_solved(&self, rows: &[Row], bodies: &[SolverBody], speed: f64) -> bool {
        let tolerance = self.precision * greatest_change(rows, speed);
        rows.iter().zip(&self.states).all(|(row, state)| {
            let (shortfall, (least, most)) = (row.shortfall(bodies), (state.least, state.most));
            row.mass == 0.0
                || ((shortfall <= tolerance || row.impulse >= most)
                    && (shortfall >= -tolerance || row.impulse <= least)
                    && (least..=most).contains(&row.impulse))
        })
    }

    /// Factorises the free rows, unless they are the same as before. False if that costs too much.
    fn factorise(
        &mut self,
        rows: &[Row],
        bodies: &[SolverBody],
        allowance: usize,
        work: &mut usize,
    ) -> bool {
        let free = self.order.iter().copied().filter(|&row| self.states[row as usize].free);
        if !self.free.is_empty() && free.clone().eq(self.free.iter().copied()) {
            return true;
        }
        self.free.clear();
        self.free.extend(free);
        let cost = self.envelope.lay_out(rows, bodies, &self.free);
        if cost <= allowance {
            *work += cost;
            self.envelope.factorise(rows, bodies, &self.free);
        }
        cost <= allowance
    }

    /// Goes as far toward solving the free rows as their limits allow. True if that is all the way.
    fn take_step(&mut self, rows: &mut [Row], bodies: &mut [SolverBody]) -> bool {
        self.step.clear();
        self.step.extend(self.free.iter().map(|&row| rows[row as usize].shortfall(bodies)));
        self.envelope.substitute(&mut self.step);

        let steps = || self.free.iter().map(|&row| row as usize).zip(self.step.iter().copied());
        let limit =
            |state: &State, change: f64| if change > 0.0 { state.most } else { state.least };
        let room = |row: &Row, state: &State, change: f64| {
            let room = limit(state, change) - row.impulse;
            if change.abs() > room.abs() { (room / change).max(0.0) } else { 1.0 }
        };
        let shares = steps().map(|(row, change)| room(&rows[row], &self.states[row], change));
        let share = shares.fold(1.0, f64::min);
        for (row, change) in steps() {
            let (row, state) = (&mut rows[row], &mut self.states[row]);
            state.free = share == 1.0 || room(row, state, change) > share;
            let impulse =
                if state.free { row.impulse + share * change } else { limit(state, change) };
            row.set_impulse(impulse.min(state.most).max(state.least), bodies);
        }
        share == 1.0
    }

    /// Frees the rows that would do better away from their limits, and says whether there are any.
    fn free_more(&mut self, rows: &[Row], bodies: &[SolverBody], tolerance: f64) -> bool {
        let mut any = false;
        for (row, state) in
            rows.iter().zip(&mut self.states).filter(|(row, state)| !state.free && row.mass > 0.0)
        {
            let shortfall = row.shortfall(bodies);
            state.free = (shortfall > tolerance && row.impulse < state.most)
                || (shortfall < -tolerance && row.impulse > state.least);
            any |= state.free;
        }
        any
    }

    /// Brings the limits of friction up to date, and says whether that changed any impulse.
    fn follow_friction(
        &mut self,
        rows: &mut [Row],
        bodies: &mut [SolverBody],
        tolerance: f64,
    ) -> bool {
        let mut changed = false;
        for (index, state) in self.states.iter_mut().enumerate() {
            let (least, most) = rows[index].limits.range(rows);
            let row = &mut rows[index];
            let slides = !state.free && state.least < state.most && row.mass > 0.0;
            let impulse = match slides {
                true if row.impulse >= state.most => most,
                true => least,
                false => row.impulse.min(most).max(least),
            };
            changed |= row.set_impulse(impulse, bodies) > tolerance;
            *state = State { least, most, free: state.free && least < most };
        }
        changed
    }
}

/// The greatest change of rate that any row's own impulse makes, or `speed` if that is more.
fn greatest_change(rows: &[Row], speed: f64) -> f64 {
    let changes = rows.iter().map(|row| row.impulse.abs() * row.inverse_mass);
    changes.fold(speed, |most, change| if change <= most { most } else { change })
}
