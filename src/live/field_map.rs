//! What the world's fields would do to a ball at rest, at points all over the view.
//!
//! A field may write to its `self`, so the probing is done in a copy of the game.

use super::worker::Worker;
use crate::game::Game;
use crate::geometry::Bounds;
use crate::watch::Wake;
use glam::DVec2;
use std::time::{Duration, Instant};

/// The snapshots for the map may take one part in this many of the window's time.
const TIME_SHARE: u32 = 20;
const SHORTEST_REST: Duration = Duration::from_millis(30);
/// The most cells along either side of the view.
const MOST_POINTS: f64 = 100.0;

/// Evenly spaced points that stay where they are as the view moves over them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lattice {
    spacing: f64,
    /// The cells at two corners, counted from the origin.
    first: DVec2,
    last: DVec2,
}

impl Lattice {
    /// Its spacing is the power of two, in metres, that is nearest to `spacing`.
    pub fn over(bounds: Bounds, spacing: f64) -> Self {
        let spacing = spacing.log2().round().exp2();
        let [first, last] = [bounds.min, bounds.max].map(|at| (at / spacing).floor());
        Self { spacing, first, last: last.min(first + MOST_POINTS) }
    }

    fn points(self) -> Vec<DVec2> {
        let Self { spacing, first, last } = self;
        let [columns, rows] = (last - first).to_array().map(|span| 0..=span as u32);
        let point = |x: u32, y: u32| (first + DVec2::new(x.into(), y.into()) + 0.5) * spacing;
        rows.flat_map(|y| columns.clone().map(move |x| point(x, y))).collect()
    }
}

/// The fields' acceleration along the ground at a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pull {
    pub at: DVec2,
    pub acceleration: DVec2,
}

pub struct FieldMap {
    worker: Worker<Vec<Pull>>,
    /// `None` while no map is wanted.
    lattice: Option<Lattice>,
    outdated: bool,
    resting_until: Instant,
    pulls: Vec<Pull>,
}

impl FieldMap {
    pub fn new(wake: Wake) -> Self {
        let (worker, resting_until) = (Worker::new("fields", wake), Instant::now());
        Self { worker, lattice: None, outdated: true, resting_until, pulls: Vec::new() }
    }

    pub fn pulls(&self) -> &[Pull] {
        if self.lattice.is_some() { &self.pulls } else { &[] }
    }

    pub fn cover(&mut self, lattice: Option<Lattice>) {
        self.outdated |= std::mem::replace(&mut self.lattice, lattice) != lattice;
    }

    /// The game has changed.
    pub fn outdate(&mut self) {
        self.outdated = true;
    }

    /// Whether [`Self::update`] has a job to start, now or shortly.
    pub fn needs_job(&self) -> bool {
        self.outdated && self.lattice.is_some() && !self.worker.is_busy()
    }

    /// Takes in a new map, and asks for the next. True if there is anything new to draw.
    pub fn update(&mut self, game: &Game) -> bool {
        let changed = self.take_answer(false);
        if Instant::now() >= self.resting_until {
            self.start(game);
        }
        changed
    }

    /// Waits until the map is that of `game`.
    pub fn settle(&mut self, game: &Game) {
        self.take_answer(true);
        self.start(game);
        self.take_answer(true);
    }

    fn take_answer(&mut self, wait: bool) -> bool {
        let answer = self.worker.answer(wait).filter(|pulls| *pulls != self.pulls);
        answer.map(|pulls| self.pulls = pulls).is_some()
    }

    fn start(&mut self, game: &Game) {
        let Some(lattice) = self.lattice.filter(|_| self.needs_job()) else { return };
        let began = Instant::now();
        let snapshot = game.snapshot();
        self.resting_until = began + (began.elapsed() * TIME_SHARE).max(SHORTEST_REST);
        self.outdated = false;
        self.worker.start(move |game, _| {
            let points = lattice.points();
            let found =
                Game::restore_or_make(game, &snapshot).ok().map(|game| game.probe_fields(&points));
            let pairs = points.into_iter().zip(found.unwrap_or_default());
            let pulls = pairs.map(|(at, total)| Pull { at, acceleration: total.truncate() });
            pulls.filter(|pull| pull.acceleration != DVec2::ZERO).collect()
        });
    }
}
