//! The predictions that wait for their answers.

use super::Snapshot;
use crate::game::{self, Job, Queue};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Predictions {
    /// Each copy of the game, with the timers of the predictions that start from it.
    copies: Vec<(Snapshot, Vec<u32>)>,
    served: u64,
}

impl Predictions {
    /// `store` gives a copy as it is stored.
    pub fn of(queue: &Queue, store: fn(&game::Snapshot) -> Snapshot) -> Self {
        let jobs = Vec::from_iter(&queue.jobs);
        let lots = jobs.chunk_by(|a, b| Arc::ptr_eq(&a.base, &b.base));
        let copy = |lot: &[&Arc<Job>]| (store(&lot[0].base), lot.iter().map(|j| j.timer).collect());
        Self { copies: lots.map(copy).collect(), served: queue.served }
    }
}

impl From<Predictions> for Queue {
    fn from(Predictions { copies, served }: Predictions) -> Self {
        let jobs = copies.into_iter().flat_map(|(copy, timers)| {
            let base = Arc::new(game::Snapshot::from(copy));
            timers.into_iter().map(move |timer| Job::new(base.clone(), timer))
        });
        Self { jobs: jobs.collect(), served: served.min(u64::MAX / 2) }
    }
}
