//! Looking ahead from a paused game, in a second game on a thread of its own.
//!
//! One job is out at a time. Edits made meanwhile are all answered by the next, so dragging a
//! slider costs the window one snapshot for each preview shown, and never a wait.

use super::trails::{self, MOST_TRAILS, Tracer, Trail};
use crate::game::{Game, Snapshot};
use crate::limits;
use crate::message::Event;
use crate::replay::Cues;
use crate::watch::Wake;
use glam::DVec2;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

/// How often a slow preview shows how far it has got, and gives way to a newer one.
const PROGRESS_PERIOD: Duration = Duration::from_millis(100);
/// How far the view must move, in metres, before a large scene's trails are chosen again.
const REFOCUS_DISTANCE: f64 = 5.0;

/// Ghost trails.
#[derive(Clone, Copy, Debug)]
pub struct Preview<'a> {
    /// What will happen.
    pub new: &'a [Trail],
    /// What would have happened before the latest edit.
    pub old: &'a [Trail],
}

struct Job {
    version: u64,
    snapshot: Snapshot,
    step: u64,
    cues: Cues,
    focus: DVec2,
}

struct Progress {
    version: u64,
    trails: Vec<Trail>,
    is_last: bool,
}

/// What is being changed. A drag is many events, and all are compared with the time before it.
#[derive(PartialEq)]
enum Gesture {
    Slider(String),
    Drag(u32),
}

pub struct Previewer {
    /// Started when first needed.
    worker: Option<(Sender<Job>, Receiver<Progress>)>,
    wake: Wake,
    /// Rises whenever the future may have changed.
    version: Arc<AtomicU64>,
    /// The version of the last job sent, and whether it is still out.
    sent: Option<u64>,
    busy: bool,
    /// Trails of earlier versions than this are not to be shown at all.
    first_shown: u64,
    /// The first version at this step of the game, and the first of this gesture.
    first_here: u64,
    first_of_gesture: u64,
    gesture: Option<Gesture>,
    focus: DVec2,
    new: (u64, Vec<Trail>),
    old: Vec<Trail>,
}

impl Previewer {
    pub fn new(wake: Wake) -> Self {
        Self {
            worker: None,
            wake,
            version: Arc::default(),
            sent: None,
            busy: false,
            first_shown: 0,
            first_here: 0,
            first_of_gesture: 0,
            gesture: None,
            focus: DVec2::ZERO,
            new: Default::default(),
            old: Vec::new(),
        }
    }

    pub fn preview(&self) -> Preview<'_> {
        Preview { new: &self.new.1, old: &self.old }
    }

    /// The trails no longer have anything to do with the game.
    pub fn clear(&mut self) {
        self.moved();
        self.first_shown = self.first_here;
        self.new.1.clear();
    }

    /// The game is at another step. The trails stay until there are better ones.
    pub fn moved(&mut self) {
        self.first_here = self.outdate();
        self.gesture = None;
        self.old.clear();
    }

    pub fn edited(&mut self, event: &Event) {
        let version = self.outdate();
        let gesture = match event {
            Event::Set { name, .. } => Some(Gesture::Slider(name.clone())),
            Event::Place { body, .. } => Some(Gesture::Drag(*body)),
            _ => None,
        };
        if gesture.is_none() || gesture != self.gesture {
            self.first_of_gesture = version;
            self.keep_as_old();
        }
        self.gesture = gesture;
    }

    pub fn look_at(&mut self, point: DVec2, bodies: usize) {
        if bodies > MOST_TRAILS && point.distance(self.focus) > REFOCUS_DISTANCE {
            self.focus = point;
            self.outdate();
        }
    }

    pub fn needs_job(&self) -> bool {
        !self.busy && self.sent != Some(self.version.load(Ordering::Relaxed))
    }

    /// Sets off from `snapshot`, which is of `step`.
    pub fn start(&mut self, snapshot: Snapshot, step: u64, cues: Cues) {
        let version = self.version.load(Ordering::Relaxed);
        let (jobs, _) = self.worker.get_or_insert_with(|| spawn(&self.version, &self.wake));
        self.busy = jobs.send(Job { version, snapshot, step, cues, focus: self.focus }).is_ok();
        self.sent = Some(version);
    }

    /// Takes in what the worker has done. True if there was anything.
    pub fn collect(&mut self) -> bool {
        let mut any = false;
        while let Some(progress) = self.worker.as_ref().and_then(|(_, done)| done.try_recv().ok()) {
            self.accept(progress);
            any = true;
        }
        any
    }

    /// Waits for the worker's next progress report. False if no job is out.
    pub fn wait(&mut self) -> bool {
        let worker = self.worker.as_ref().filter(|_| self.busy);
        let progress = worker.and_then(|(_, done)| done.recv().ok());
        progress.map(|progress| self.accept(progress)).is_some()
    }

    fn accept(&mut self, progress: Progress) {
        self.busy = !progress.is_last;
        if progress.version >= self.first_shown {
            self.new = (progress.version, progress.trails);
            self.keep_as_old();
        }
    }

    /// Keeps the trails for comparison, if they are of this step and from before this gesture.
    fn keep_as_old(&mut self) {
        if (self.first_here..self.first_of_gesture).contains(&self.new.0) {
            self.old.clone_from(&self.new.1);
        }
    }

    fn outdate(&self) -> u64 {
        self.version.fetch_add(1, Ordering::Relaxed) + 1
    }
}

impl Drop for Previewer {
    fn drop(&mut self) {
        self.outdate();
    }
}

/// If there is no thread to be had, the channels are closed and no trails ever come.
fn spawn(latest: &Arc<AtomicU64>, wake: &Wake) -> (Sender<Job>, Receiver<Progress>) {
    let (jobs, inbox) = mpsc::channel::<Job>();
    let (outbox, done) = mpsc::channel();
    let (latest, wake) = (latest.clone(), wake.clone());
    let work = move || {
        let mut game = None;
        for job in inbox {
            let version = job.version;
            let report = |trails, is_last| {
                let _ = outbox.send(Progress { version, trails, is_last });
                wake();
                latest.load(Ordering::Relaxed) == version
            };
            let trails = look_ahead(&mut game, job, |trails| report(trails, false));
            report(trails.unwrap_or_default(), true);
        }
    };
    let _ = std::thread::Builder::new()
        .name("preview".into())
        .stack_size(limits::STACK_BYTES)
        .spawn(work);
    (jobs, done)
}

/// Runs `job` in `game`, which is kept from job to job for its compiled scripts. `report` is shown
/// the trails so far, and says whether they are still wanted.
fn look_ahead(
    game: &mut Option<Game>,
    mut job: Job,
    report: impl Fn(Vec<Trail>) -> bool,
) -> Option<Vec<Trail>> {
    match game {
        Some(game) => game.restore(&job.snapshot).ok()?,
        None => *game = Game::from_snapshot(&job.snapshot).ok(),
    }
    let game = game.as_mut()?;
    let mut tracer = Tracer::new(game.view().world(), game.dt(), job.focus);
    let mut reported = Instant::now();
    for step in job.step..job.step + trails::steps(game) {
        std::iter::from_fn(|| job.cues.take(step)).for_each(|event| game.apply(&event));
        game.tick();
        game.take_notes();
        if game.scene_ticks() == 0 {
            // `world.load` has replaced the bodies.
            break;
        }
        tracer.trace(game.view().world());
        if reported.elapsed() >= PROGRESS_PERIOD {
            reported = Instant::now();
            if !report(tracer.trails()) {
                break;
            }
        }
    }
    Some(tracer.trails())
}
