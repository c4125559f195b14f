//! The search itself, whatever is being tried.
//!
//! A generation is chosen before any of it is tried, and ranked when all of it has been, so the answer
//! does not depend on the number of threads.

use super::axis::Axis;
use super::cma::Cma;
use crate::error::Error;
use crate::interrupt;
use crate::source::Param;
use std::cmp::Ordering;

/// Either trial may be `None` after Ctrl-C.
pub struct Best<T> {
    pub start: Option<T>,
    pub best: Option<T>,
    /// How many sets of values were tried.
    pub tried: usize,
}

/// Tries at most `most` sets of values. `try_each` is also given the best trial so far, and `order`
/// puts the better first.
pub fn search<T: Clone>(
    axes: &[Axis],
    seed: u64,
    most: usize,
    mut try_each: impl FnMut(Vec<Vec<Param>>, Option<&T>) -> Result<Vec<Option<T>>, Error>,
    order: impl Fn(&T, &T) -> Ordering,
    improved: impl Fn(&T),
) -> Result<Best<T>, Error> {
    let start =
        try_each(vec![axes.iter().map(|axis| axis.start.clone()).collect()], None)?.remove(0);
    let shares = axes.iter().map(Axis::start_share);
    let mut best = start.clone().filter(|_| shares.clone().all(|at| (0.0..=1.0).contains(&at)));
    let mut cma = Cma::new(shares.map(|share| share.clamp(0.0, 1.0)).collect(), seed);
    let mut tried = usize::from(start.is_some());
    while tried < most && !interrupt::requested() {
        let points = cma.ask();
        let values =
            |point: &Vec<f64>| axes.iter().zip(point).map(|(axis, &at)| axis.value(at)).collect();
        let trials =
            try_each(points.iter().take(most - tried).map(values).collect(), best.as_ref())?;
        let size = points.len();
        let mut ranked = Vec::from_iter(
            trials.into_iter().zip(points).filter_map(|(trial, at)| Some((trial?, at))),
        );
        ranked.sort_by(|a, b| order(&a.0, &b.0));
        tried += ranked.len();
        if let Some((trial, _)) = ranked.first()
            && best.as_ref().is_none_or(|best| order(trial, best).is_lt())
        {
            improved(best.insert(trial.clone()));
        }
        if ranked.len() == size {
            cma.tell(&Vec::from_iter(ranked.into_iter().map(|(_, point)| point)));
        }
    }
    Ok(Best { start, best, tried })
}
