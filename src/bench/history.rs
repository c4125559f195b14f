//! What rewinding and previewing cost in the default race.

use crate::error::Error;
use crate::game::{Game, Setup};
use crate::live::{Live, Options};
use crate::message::Event;
use crate::source::Param;
use std::time::{Duration, Instant};

/// A minute of racing.
const STEPS: u64 = 3600;
/// Two games, one with history, take turns of this many ticks. Each turn has several snapshots.
const TURN: u64 = 150;
/// The earliest seek is to this step, when the opponents are planning and ticks cost most.
const PLANNING: u64 = 29;
const SEEKS: u64 = 60;
const PREVIEWS: u64 = 10;

pub struct Figures {
    /// A tick with no history kept.
    pub tick: Duration,
    /// What history adds, as a share of that: the median over the turns.
    pub share: f64,
    /// The memory that a minute takes.
    pub bytes: usize,
    /// The slowest of seeks spread over the minute.
    pub seek: Duration,
    /// The slowest of previews spread over it, from a change of gravity to three seconds of trails.
    pub preview: Duration,
}

pub fn measure(setup: Setup) -> Result<Figures, Error> {
    let mut bare = Game::new(setup.clone())?;
    let mut live = Live::new(setup, Options::default())?;
    let (mut ticking, mut ratios) = (Duration::ZERO, Vec::new());
    for first in (0..STEPS).step_by(TURN as usize) {
        let play = || (first..first + TURN).map(steering);
        let without = time(|| {
            for event in play() {
                bare.apply(&event);
                bare.tick();
            }
        });
        let with = time(|| {
            for event in play() {
                live.send(event);
                live.step_forward();
            }
        });
        ticking += without;
        ratios.push(with.div_duration_f64(without));
    }
    ratios.sort_by(f64::total_cmp);
    let (steps, bytes) = (live.timeline().end, live.timeline().bytes);
    // Backwards, so that none can go on from where the last one ended.
    let places =
        |count: u64| (0..count).rev().map(move |index| index * steps / count + index + PLANNING);
    let seek = places(SEEKS).map(|step| time_seek(&mut live, step)).max().unwrap_or_default();
    let preview = places(PREVIEWS).map(|step| time_preview(&mut live, step)).max();
    Ok(Figures {
        tick: ticking / steps.max(1) as u32,
        share: ratios[ratios.len() / 2] - 1.0,
        bytes,
        seek,
        preview: preview.unwrap_or_default(),
    })
}

/// The mouse moves at every tick, as a player's does.
fn steering(step: u64) -> Event {
    let (y, x) = (step as f64 / 100.0).sin_cos();
    Event::Mouse { x: 0.3 * x, y: 0.3 * y, world: None }
}

fn time_seek(live: &mut Live, step: u64) -> Duration {
    time(|| {
        live.seek(step);
        live.finish_seeking();
    })
}

fn time_preview(live: &mut Live, step: u64) -> Duration {
    live.seek(step);
    live.settle();
    let value = Some(Param::Number(1.0 + (step % 7) as f64));
    time(|| {
        live.send(Event::Set { name: "gravity.strength".to_owned(), value });
        live.settle();
    })
}

fn time(work: impl FnOnce()) -> Duration {
    let began = Instant::now();
    work();
    began.elapsed()
}
