//! `optimove`'s lap of the circuit, driven in a second game.

use super::Circuit;
use crate::editor::dry_run::{DryRun, GameBuilder, Runnable};
use crate::game::{Game, Setup};
use crate::live::Worker;
use crate::source::Param;
use crate::watch::Wake;
use glam::DVec2;
use serde_json::json;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// A lap whose circuit has changed is abandoned only once it has run this long, in real time.
const PATIENCE: Duration = Duration::from_secs(1);
/// In seconds of the game.
const LONGEST_LAP: f64 = 1800.0;
const TICKS_A_POINT: u64 = 4;

/// One lap, alone and from the grid.
#[derive(Clone, Debug, PartialEq)]
pub struct Lap {
    /// Where the car went, and how fast.
    pub line: Vec<(DVec2, f64)>,
    /// In seconds, or why there is none.
    pub time: Result<f64, String>,
}

pub struct TestDrive {
    worker: Worker<Option<Lap>>,
    /// Whether the circuit has changed since the last lap was started.
    outdated: Arc<AtomicBool>,
    pub lap: Option<Lap>,
}

impl TestDrive {
    /// Whether the lap is of the circuit as it is now.
    pub fn is_current(&self) -> bool {
        !(self.worker.is_busy() || self.outdated.load(Ordering::Relaxed))
    }
}

impl Runnable for Circuit {
    type DryRun = TestDrive;
}

impl DryRun<Circuit> for TestDrive {
    fn new(wake: Wake) -> Self {
        Self { worker: Worker::new("lap", wake), outdated: Arc::new(true.into()), lap: None }
    }

    fn outdate(&mut self, _: u64) {
        self.outdated.store(true, Ordering::Relaxed);
    }

    fn needs_job(&self) -> bool {
        !self.worker.is_busy() && self.outdated.load(Ordering::Relaxed)
    }

    fn start(&mut self, game_builder: GameBuilder<Circuit>) {
        self.outdated.store(false, Ordering::Relaxed);
        let (outdated, began) = (self.outdated.clone(), Instant::now());
        let is_wanted = move || !outdated.load(Ordering::Relaxed) || began.elapsed() < PATIENCE;
        self.worker.start(move |_, _| drive(game_builder.setup(), is_wanted));
    }

    fn collect(&mut self, wait: bool) -> bool {
        let Some(lap) = self.worker.answer(wait) else { return false };
        self.lap = lap.or(self.lap.take());
        true
    }
}

/// The race that `carom race --laps 1` holds for one entry. `None` if it is given up.
fn drive(mut setup: Setup, is_wanted: impl Fn() -> bool) -> Option<Lap> {
    let alone = [("laps", 1.0), ("balls", 0.0), ("pads", 0.0)];
    let value = |(name, value)| (format!("scenes/race.{name}"), Param::Number(value));
    setup.values.extend(alone.map(value));
    setup.data = json!({ "entries": [{ "name": "optimove", "controller": "optimove" }] });
    let mut game = match Game::new(setup) {
        Ok(game) => game,
        Err(why) => return Some(Lap { line: Vec::new(), time: Err(why.to_string()) }),
    };
    let mut line = Vec::new();
    while game.started() && game.finished().is_none() && game.elapsed() < LONGEST_LAP {
        (0..TICKS_A_POINT).for_each(|_| game.tick());
        game.take_notes();
        let view = game.view();
        let car = view.world().bodies().first();
        line.extend(car.map(|car| (car.position.truncate(), car.velocity.length())));
        is_wanted().then_some(())?;
    }
    let car = &game.data_json()["cars"][0];
    let fault = game.faults().into_iter().next().map(|fault| fault.message);
    let why = fault.or(car["retired"].as_str().map(str::to_owned));
    let time = car["finished"].as_f64().ok_or_else(|| why.unwrap_or("it takes too long".into()));
    Some(Lap { line, time })
}
