//! One prediction, and the thread that works them out.

use super::copy;
use crate::game::{Game, Snapshot};
use crate::message::Fault;
use crate::script::dispatch::predictions::Answer;
use crate::threads;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, Weak, mpsc};

/// One prediction. Its answer depends only on `base` and `timer`, so snapshots can share the job.
#[derive(Debug)]
pub struct Job {
    /// The game at the end of the tick in which it was asked for.
    pub base: Arc<Snapshot>,
    pub timer: u32,
    progress: Mutex<Progress>,
    changed: Condvar,
}

#[derive(Debug, Default)]
struct Progress {
    /// Whether some thread has the job in hand, or has finished it.
    is_taken: bool,
    work: u64,
    answer: Option<Answer>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Job {
    pub fn new(base: Arc<Snapshot>, timer: u32) -> Arc<Self> {
        Arc::new(Self { base, timer, progress: Mutex::default(), changed: Condvar::new() })
    }

    /// False if it was taken already.
    fn take(&self) -> bool {
        !std::mem::replace(&mut locked(&self.progress).is_taken, true)
    }

    fn report(&self, progress: Progress) {
        *locked(&self.progress) = progress;
        self.changed.notify_all();
    }

    /// `game` is the one that the last job left. Once `is_wanted` says no, the job is put back
    /// undone, for whoever wants it later.
    fn run(&self, game: &mut Option<Game>, is_wanted: impl Fn() -> bool) {
        let goes_on = |work| {
            self.report(Progress { is_taken: true, work, answer: None });
            is_wanted()
        };
        let look = AssertUnwindSafe(|| copy::look_ahead(game, &self.base, self.timer, goes_on));
        let outcome = catch_unwind(look).unwrap_or_else(|_| {
            *game = None;
            let message = "Carom itself has failed here; please report this".to_owned();
            Some((0, Err(Fault { message, ..Fault::default() })))
        });
        let done = |(work, answer)| Progress { is_taken: true, work, answer: Some(answer) };
        self.report(outcome.map(done).unwrap_or_default());
    }
}

/// Runs jobs on a thread, which starts with the first job and ends after the worker is dropped.
#[derive(Default)]
pub(super) struct Worker {
    thread: Option<mpsc::Sender<Weak<Job>>>,
    /// The job that the game needs first. Others give way until it is done, since they may have
    /// been cancelled, or left behind by a restart or a rewind.
    awaited: Arc<Mutex<Weak<Job>>>,
    /// The game that jobs run in when no thread can be started.
    game: Box<Option<Game>>,
}

impl Worker {
    /// Hands the thread those of `jobs` that nobody has taken. The first is the one that is awaited.
    pub fn start(&mut self, jobs: &VecDeque<Arc<Job>>) {
        *locked(&self.awaited) = jobs.front().map(Arc::downgrade).unwrap_or_default();
        jobs.iter().for_each(|job| self.hand_over(job));
    }

    fn hand_over(&mut self, job: &Arc<Job>) {
        let jobs = self.thread.get_or_insert_with(|| start_thread(self.awaited.clone()));
        if job.take() && jobs.send(Arc::downgrade(job)).is_err() {
            job.report(Progress::default());
        }
    }

    /// The job's cost and answer, if it costs no more than `most`. Blocks until that is known.
    pub fn answer_within(&mut self, job: &Arc<Job>, most: u64) -> Option<(u64, Answer)> {
        *locked(&self.awaited) = Arc::downgrade(job);
        loop {
            self.hand_over(job);
            if job.take() {
                job.run(&mut self.game, || true);
            }
            let is_open = |it: &mut Progress| it.is_taken && it.work <= most && it.answer.is_none();
            let progress = job.changed.wait_while(locked(&job.progress), is_open);
            let Progress { is_taken, work, answer } =
                &*progress.unwrap_or_else(PoisonError::into_inner);
            if *is_taken {
                return Some((*work, answer.clone().filter(|_| *work <= most)?));
            }
        }
    }
}

fn start_thread(awaited: Arc<Mutex<Weak<Job>>>) -> mpsc::Sender<Weak<Job>> {
    let (send, receive) = mpsc::channel::<Weak<Job>>();
    let _ = threads::for_game().spawn(move || {
        let mut game = None;
        for job in receive.iter().filter_map(|job| job.upgrade()) {
            job.run(&mut game, || {
                let first = locked(&awaited).upgrade().filter(|first| !Arc::ptr_eq(first, &job));
                first.is_none_or(|first| locked(&first.progress).answer.is_some())
            });
        }
    });
    send
}
