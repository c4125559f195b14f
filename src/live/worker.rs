//! A second game on a thread of its own, for questions that would hold the window up.

use crate::game::{Game, Snapshot};
use crate::limits;
use crate::watch::Wake;
use std::sync::mpsc::{self, Receiver, Sender};

/// It is given the thread's game, and a function that takes answers so far.
type Job<T> = Box<dyn FnOnce(&mut Option<Game>, &dyn Fn(T)) -> T + Send>;
/// Jobs go out, and each answer comes back with whether it is its job's last.
type Channels<T> = (Sender<Job<T>>, Receiver<(T, bool)>);

/// Does one job at a time. Its game is kept from job to job, for the compiled scripts.
pub struct Worker<T> {
    name: &'static str,
    /// Started when first needed.
    thread: Option<Channels<T>>,
    wake: Wake,
    busy: bool,
}

impl<T: Send + 'static> Worker<T> {
    /// `wake` is called with each answer.
    pub fn new(name: &'static str, wake: Wake) -> Self {
        Self { name, thread: None, wake, busy: false }
    }

    /// Whether a job's last answer has yet to be taken.
    pub fn is_busy(&self) -> bool {
        self.busy
    }

    pub fn start(&mut self, job: impl FnOnce(&mut Option<Game>, &dyn Fn(T)) -> T + Send + 'static) {
        let (jobs, _) = self.thread.get_or_insert_with(|| spawn(self.name, self.wake.clone()));
        self.busy = jobs.send(Box::new(job)).is_ok();
    }

    /// The next answer. With `wait` it waits for one, unless no job is out.
    pub fn answer(&mut self, wait: bool) -> Option<T> {
        let (_, answers) = self.thread.as_ref().filter(|_| self.busy)?;
        let (answer, is_last) = if wait { answers.recv().ok() } else { answers.try_recv().ok() }?;
        self.busy = !is_last;
        Some(answer)
    }
}

/// If there is no thread to be had, the channels are closed and no answer ever comes.
fn spawn<T: Send + 'static>(name: &str, wake: Wake) -> Channels<T> {
    let (jobs, inbox) = mpsc::channel::<Job<T>>();
    let (outbox, answers) = mpsc::channel();
    let work = move || {
        let mut game = None;
        let send = |answer, is_last| {
            let _ = outbox.send((answer, is_last));
            wake();
        };
        for job in inbox {
            send(job(&mut game, &|answer| send(answer, false)), true);
        }
    };
    let thread = std::thread::Builder::new().name(name.into()).stack_size(limits::STACK_BYTES);
    let _ = thread.spawn(work);
    (jobs, answers)
}

/// A worker's `game`, brought to the moment of `snapshot`.
pub fn restored<'a>(game: &'a mut Option<Game>, snapshot: &Snapshot) -> Option<&'a mut Game> {
    match game {
        Some(game) => game.restore(snapshot).ok()?,
        None => *game = Game::from_snapshot(snapshot).ok(),
    }
    game.as_mut()
}
