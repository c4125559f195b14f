//! One prediction, and the thread that works them out.

use super::copy;
use crate::game::{Game, Snapshot};
use crate::limits;
use crate::message::Fault;
use crate::script::dispatch::predictions::Answer;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError, Weak, mpsc};

/// One prediction. Its answer depends only on `base` and `timer`, so snapshots can share the job.
#[derive(Debug)]
pub struct Job {
    /// The game at the end of the tick in which it was asked for.
    pub base: Arc<Snapshot>,
    pub timer: u32,
    is_started: AtomicBool,
    /// The work done so far, and at last the answer.
    progress: Mutex<(u64, Option<Answer>)>,
    changed: Condvar,
}

impl Job {
    pub fn new(base: Arc<Snapshot>, timer: u32) -> Arc<Self> {
        let (is_started, progress, changed) = Default::default();
        Arc::new(Self { base, timer, is_started, progress, changed })
    }

    /// The job's cost and answer, if it costs no more than `most`. Blocks until that is known.
    pub(super) fn answer_within(&self, most: u64) -> Option<(u64, Answer)> {
        let is_open = |(work, answer): &mut (u64, Option<_>)| *work <= most && answer.is_none();
        let progress = self.progress.lock().and_then(|held| self.changed.wait_while(held, is_open));
        let (work, answer) = &*progress.unwrap_or_else(PoisonError::into_inner);
        Some((*work, answer.clone().filter(|_| *work <= most)?))
    }

    fn report(&self, work: u64, answer: Option<Answer>) {
        *self.progress.lock().unwrap_or_else(PoisonError::into_inner) = (work, answer);
        self.changed.notify_all();
    }

    /// `game` is the one that the last job left.
    fn run(&self, game: &mut Option<Game>) {
        let report = |work| self.report(work, None);
        let look = AssertUnwindSafe(|| copy::look_ahead(game, &self.base, self.timer, report));
        let (work, answer) = catch_unwind(look).unwrap_or_else(|_| {
            *game = None;
            let message = "Carom itself has failed here; please report this".to_owned();
            (0, Err(Fault { message, ..Fault::default() }))
        });
        self.report(work, Some(answer));
    }
}

/// Runs jobs on a thread, which starts with the first job and ends after the worker is dropped.
#[derive(Default)]
pub(super) struct Worker {
    thread: Option<mpsc::Sender<Weak<Job>>>,
    /// The game that jobs run in when no thread can be started.
    game: Box<Option<Game>>,
}

impl Worker {
    /// Hands `job` to the thread, if there is one.
    pub fn start(&mut self, job: &Arc<Job>) {
        if job.is_started.load(Ordering::Relaxed) {
            return;
        }
        let jobs = self.thread.get_or_insert_with(|| {
            let (send, receive) = mpsc::channel::<Weak<Job>>();
            let _ = std::thread::Builder::new().stack_size(limits::STACK_BYTES).spawn(move || {
                let mut game = None;
                receive.iter().filter_map(|job| job.upgrade()).for_each(|job| job.run(&mut game));
            });
            send
        });
        job.is_started.fetch_or(jobs.send(Arc::downgrade(job)).is_ok(), Ordering::Relaxed);
    }

    /// Does `job` now, unless a thread has it.
    pub fn catch_up(&mut self, job: &Job) {
        if !job.is_started.swap(true, Ordering::Relaxed) {
            job.run(&mut self.game);
        }
    }
}
