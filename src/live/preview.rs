//! Looking ahead from a paused game, in a second game on a thread of its own.
//!
//! One job is out at a time. Edits made meanwhile are all answered by the next, so dragging a
//! slider costs the window one snapshot for each preview shown, and never a wait.

use super::trails::{self, MOST_TRAILS, Tracer, Trail};
use super::worker::Worker;
use crate::game::Game;
use crate::message::Event;
use crate::replay::RecordedPlay;
use crate::watch::Wake;
use glam::DVec2;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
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

struct Progress {
    version: u64,
    trails: Vec<Trail>,
}

/// What is being changed. A drag is many events, and all are compared with the time before it.
#[derive(PartialEq)]
pub enum Gesture {
    Slider(String),
    Drag(u32),
    /// The editor's step of this number.
    Step(u64),
}

impl Gesture {
    pub(super) fn of(event: &Event) -> Option<Self> {
        match event {
            // Dragging a handle sets its x and y parameters alternately, and is one gesture.
            Event::Set { name, .. } => Some(Self::Slider(name.trim_end_matches(['x', 'y']).into())),
            Event::Place { body, .. } => Some(Self::Drag(*body)),
            _ => None,
        }
    }
}

pub struct Previewer {
    worker: Worker<Progress>,
    /// Rises whenever the future may have changed.
    version: Arc<AtomicU64>,
    /// The version of the last job sent.
    sent: Option<u64>,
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
            worker: Worker::new("preview", wake),
            version: Arc::default(),
            sent: None,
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

    pub fn edited(&mut self, gesture: Option<Gesture>) {
        let version = self.outdate();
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
        !self.worker.is_busy() && self.sent != Some(self.version.load(Ordering::Relaxed))
    }

    /// Starts a preview from `step`. `origin` prepares the worker's game for that.
    pub fn start(
        &mut self,
        origin: impl FnOnce(&mut Option<Game>) -> Option<&mut Game> + Send + 'static,
        step: u64,
        play: RecordedPlay,
    ) {
        let (latest, focus) = (self.version.clone(), self.focus);
        let version = latest.load(Ordering::Relaxed);
        self.worker.start(move |game, report| {
            let report = |trails| {
                report(Progress { version, trails });
                latest.load(Ordering::Relaxed) == version
            };
            let trails = origin(game).map(|game| look_ahead(game, step, play, focus, report));
            Progress { version, trails: trails.unwrap_or_default() }
        });
        self.sent = Some(version);
    }

    /// Takes in the worker's next report. False if there is none, or with `wait` if none will come.
    pub fn collect(&mut self, wait: bool) -> bool {
        self.worker.answer(wait).map(|progress| self.accept(progress)).is_some()
    }

    fn accept(&mut self, progress: Progress) {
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

/// Runs `game` on from step `first`. `report` is shown the trails so far, and says whether they are
/// still wanted.
fn look_ahead(
    game: &mut Game,
    first: u64,
    mut play: RecordedPlay,
    focus: DVec2,
    report: impl Fn(Vec<Trail>) -> bool,
) -> Vec<Trail> {
    let mut tracer = Tracer::new(game.view().world(), game.dt(), focus);
    let mut reported = Instant::now();
    for step in first..first + trails::steps(game) {
        std::iter::from_fn(|| play.take(step)).for_each(|event| game.apply(&event));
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
    tracer.trails()
}
