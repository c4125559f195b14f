//! `world.predict`. Each tick grants a fixed budget of work, and an answer is delivered once its
//! cost is covered, so at the same tick on any machine. The work itself runs ahead on another
//! thread.

mod copy;
mod job;

pub use job::Job;

use super::Game;
use crate::script::dispatch::predictions;
use job::Worker;
use std::collections::VecDeque;
use std::sync::Arc;

/// The budget for each second of the game, in script steps. Physics is charged in the same unit.
const WORK_A_SECOND: u64 = 30_000_000;
/// Budget that must build up before any is spent. It gives the thread a head start to load the
/// scripts, and keeps a slow moment there from holding up a frame.
const LEAD: u64 = WORK_A_SECOND / 10;

/// The predictions that wait for their answers, in the order asked.
#[derive(Clone, Debug, Default)]
pub struct Queue {
    pub jobs: VecDeque<Arc<Job>>,
    /// The budget built up toward the first job.
    pub served: u64,
}

#[derive(Default)]
pub(super) struct Predictions {
    pub queue: Queue,
    worker: Worker,
    /// Whether this game is a prediction's copy, which runs no predictions of its own.
    is_copy: bool,
}

impl Game {
    /// Adds this tick's budget, and delivers the answers that it covers.
    pub(super) fn serve_predictions(&mut self) {
        let Predictions { queue, worker, .. } = &mut self.predictions;
        if queue.jobs.is_empty() {
            return;
        }
        worker.start(&queue.jobs);
        queue.served += WORK_A_SECOND / u64::from(self.state.borrow().status.options.hz);
        while let Some(job) = queue.jobs.front() {
            if self.state.borrow().awaits_answer(job.timer) {
                let Some(paid) = queue.served.checked_sub(LEAD) else { return };
                let Some((work, answer)) = worker.answer_within(job, paid) else { return };
                queue.served -= work;
                predictions::deliver(&self.hooks, job.timer, &answer);
            }
            queue.jobs.pop_front();
        }
        queue.served = 0;
    }

    /// Copies the game for the predictions that have been asked for since the last tick ended.
    pub(super) fn queue_predictions(&mut self) {
        if self.predictions.is_copy {
            return;
        }
        let mut state = self.state.borrow_mut();
        self.predictions.queue.jobs.retain(|job| state.awaits_answer(job.timer));
        let asked = state.timers.take_new_predictions();
        drop(state);
        if asked.is_empty() {
            return;
        }
        let base = Arc::new(super::Snapshot { predictions: Queue::default(), ..self.snapshot() });
        let Predictions { queue, worker, .. } = &mut self.predictions;
        queue.jobs.extend(asked.into_iter().map(|timer| Job::new(base.clone(), timer)));
        worker.start(&queue.jobs);
    }
}
