//! What it costs to copy a game, and to look ahead in copies.

use super::{ms, require_no_faults, rounds, with_script};
use crate::error::Error;
use crate::game::{Game, Setup};
use crate::live::Pacer;
use serde_json::{Value, json};
use std::time::{Duration, Instant};

/// The ticks before each snapshot, and between it and its restore.
const GAP: u64 = 10;

/// A snapshot and a restore together.
pub fn snapshots(setup: &Setup, ticks: u64) -> Result<Value, Error> {
    let (mut game, mut times) = (Game::new(setup.clone())?, Vec::new());
    for _ in rounds(ticks.div_ceil(GAP)) {
        (0..GAP).for_each(|_| game.tick());
        let began = Instant::now();
        let (snapshot, taking) = (game.snapshot(), began.elapsed());
        (0..GAP).for_each(|_| game.tick());
        let began = Instant::now();
        game.restore(&snapshot)?;
        times.push(taking + began.elapsed());
    }
    require_no_faults(&game)?;
    times.sort();
    Ok(
        json!({ "median_ms": times.get(times.len() / 2).copied().map(ms), "slowest_ms": times.last().copied().map(ms) }),
    )
}

/// The game runs in real time, since the work is done while it waits for its next tick.
pub fn predictions(setup: &Setup, most_ticks: u64) -> Result<Value, Error> {
    let mut game =
        Game::new(with_script(setup, "rules/shots.lua", include_str!("scripts/shots.lua")))?;
    let (mut pacer, mut slowest) = (Pacer::default(), Duration::ZERO);
    for _ in rounds(most_ticks) {
        if game.finished().is_some() {
            break;
        }
        pacer.wait(game.dt());
        let began = Instant::now();
        game.tick();
        slowest = slowest.max(began.elapsed());
    }
    require_no_faults(&game)?;
    Ok(json!({ "seconds_to_answer": game.time(), "slowest_ms": ms(slowest) }))
}
