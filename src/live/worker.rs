//! A second game on a thread of its own, for questions that would hold the window up.

use crate::game::Game;
use crate::threads;
use crate::watch::Wake;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, SendError, Sender};

/// A job is given the thread's game, and a function to report partial answers with.
type Job<T> = Box<dyn FnOnce(&mut Option<Game>, &dyn Fn(T)) -> T + Send>;

/// Does one job at a time. Its game is kept from job to job, for the compiled scripts.
pub struct Worker<T> {
    name: &'static str,
    /// Started when first needed.
    thread: Option<Sender<Job<T>>>,
    /// Where there are no threads, this does each job as it is given.
    at_once: Runner<T>,
    answers: Receiver<(Option<T>, bool)>,
    busy: bool,
}

struct Runner<T> {
    game: Option<Game>,
    /// Each answer goes with whether it is its job's last. A job that panics ends with none.
    outbox: Sender<(Option<T>, bool)>,
    wake: Wake,
}

impl<T> Runner<T> {
    fn run(&mut self, job: Job<T>) {
        let send = |answer, is_last| {
            let _ = self.outbox.send((answer, is_last));
            (self.wake)();
        };
        let work = || job(&mut self.game, &|answer| send(Some(answer), false));
        send(catch_unwind(AssertUnwindSafe(work)).map_err(|_| self.game = None).ok(), true);
    }
}

impl<T: Send + 'static> Worker<T> {
    /// `wake` is called with each answer.
    pub fn new(name: &'static str, wake: Wake) -> Self {
        let (outbox, answers) = mpsc::channel();
        let at_once = Runner { game: None, outbox, wake };
        Self { name, thread: None, at_once, answers, busy: false }
    }

    /// Whether a job's last answer has yet to be taken.
    pub fn is_busy(&self) -> bool {
        self.busy
    }

    pub fn start(&mut self, job: impl FnOnce(&mut Option<Game>, &dyn Fn(T)) -> T + Send + 'static) {
        let jobs = self.thread.get_or_insert_with(|| spawn(self.name, &self.at_once));
        if let Err(SendError(job)) = jobs.send(Box::new(job)) {
            self.at_once.run(job);
        }
        self.busy = true;
    }

    /// The next answer. With `wait` it waits for one, unless no job is out.
    pub fn answer(&mut self, wait: bool) -> Option<T> {
        let answers = self.busy.then_some(&self.answers)?;
        let (answer, is_last) = if wait { answers.recv().ok() } else { answers.try_recv().ok() }?;
        self.busy = !is_last;
        answer
    }
}

/// Starts a thread that answers as `like` does. If none can be started, the returned channel is
/// closed.
fn spawn<T: Send + 'static>(name: &str, like: &Runner<T>) -> Sender<Job<T>> {
    let (jobs, inbox) = mpsc::channel();
    let (outbox, wake) = (like.outbox.clone(), like.wake.clone());
    let work = move || {
        let mut runner = Runner { game: None, outbox, wake };
        inbox.into_iter().for_each(|job| runner.run(job));
    };
    let thread = threads::for_game().name(name.into());
    let _ = thread.spawn(work);
    jobs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_that_panics_is_not_waited_for_and_the_next_is_done() {
        let mut worker = Worker::new("test", std::sync::Arc::new(|| {}));
        worker.start(|_, _| panic!("on purpose"));
        assert_eq!((worker.answer(true), worker.is_busy()), (None, false));
        worker.start(|_, _| 7);
        assert_eq!(worker.answer(true), Some(7));
    }
}
