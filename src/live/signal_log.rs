//! What scripts have plotted, step by step, for the chart.

use crate::message::{Plotter, Signals};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

/// In one step. Any more are left out.
const MOST_SIGNALS: usize = 1024;
/// Past this, the steps furthest from the present are forgotten.
const BYTES: usize = 32 << 20;
/// Roughly what a step takes besides its values, and what a name does.
const OVERHEAD: usize = 128;

/// Steps that are run again, after a rewind, replace what they had.
#[derive(Default)]
pub struct SignalLog {
    steps: BTreeMap<u64, Step>,
    bytes: usize,
}

struct Step {
    /// Shared with the step before, if they are the same.
    names: Arc<[(Plotter, String)]>,
    values: Box<[f64]>,
    bytes: usize,
}

impl SignalLog {
    /// `signals` are those of the tick that led to `step`.
    pub fn record(&mut self, step: u64, signals: &Signals) {
        self.bytes -= self.steps.remove(&step).map_or(0, |old| old.bytes);
        if signals.is_empty() {
            return;
        }
        let all =
            signals.iter().flat_map(|(plotter, own)| own.iter().map(move |pair| (plotter, pair)));
        let all = all.take(MOST_SIGNALS);
        let names = all.clone().map(|(plotter, (name, _))| (plotter, name));
        let values: Box<[f64]> = all.map(|(_, (_, &value))| value).collect();

        let before = self.steps.range(..step).next_back().map(|(_, before)| &before.names);
        let shared = before.filter(|known| known.iter().map(|(a, b)| (a, b)).eq(names.clone()));
        let bytes = size_of_val(&*values) + OVERHEAD * (1 + shared.map_or(values.len(), |_| 0));
        let own = || names.map(|(plotter, name)| (plotter.clone(), name.clone())).collect();
        self.steps.insert(step, Step { names: shared.cloned().unwrap_or_else(own), values, bytes });
        self.bytes += bytes;

        while self.bytes > BYTES {
            let away = |end: Option<(&u64, _)>| end.map(|(other, _)| other.abs_diff(step));
            let is_first = away(self.steps.first_key_value()) >= away(self.steps.last_key_value());
            let gone = if is_first { self.steps.pop_first() } else { self.steps.pop_last() };
            self.bytes -= gone.map_or(0, |(_, gone)| gone.bytes);
        }
    }

    /// Each value in `steps`, in order of step, with its step, plotter and name.
    pub fn within(&self, steps: Range<u64>) -> impl Iterator<Item = (u64, &Plotter, &str, f64)> {
        self.steps.range(steps).flat_map(|(&number, step)| {
            let pairs = step.names.iter().zip(&step.values);
            pairs.map(move |((plotter, name), &value)| (number, plotter, name.as_str(), value))
        })
    }
}
