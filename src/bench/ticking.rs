//! The cost of ticks, with nothing drawn.

use super::{ms, require_no_faults, rounds};
use crate::error::Error;
use crate::game::{Game, Setup};
use serde_json::{Map, Value, json};
use std::time::{Duration, Instant};

/// The time that a tick takes, and where it goes. Setting the scene up is left out.
pub fn by_phase(setup: &Setup, ticks: u64) -> Result<Value, Error> {
    let mut game = Game::new(setup.clone())?;
    game.stepper().start_timing();
    let energy = game.view().world().energy();
    let mut phases: Vec<(&str, Duration)> = Vec::new();
    let began = Instant::now();
    let (mut mark, mut slowest) = (began, Duration::ZERO);
    for _ in rounds(ticks) {
        let tick_began = mark;
        game.tick_in_phases(|name| {
            let took = std::mem::replace(&mut mark, Instant::now());
            match phases.iter_mut().find(|(known, _)| *known == name) {
                Some((_, total)) => *total += mark - took,
                None => phases.push((name, mark - took)),
            }
        });
        slowest = slowest.max(mark - tick_began);
    }
    let took = began.elapsed();
    require_no_faults(&game)?;

    let ticks = game.ticks().max(1) as f64;
    let per_tick = |parts: &[(&str, Duration)]| -> Map<String, Value> {
        parts
            .iter()
            .map(|(name, total)| (name.replace(' ', "_"), (ms(*total) / ticks).into()))
            .collect()
    };
    let motion = game.stepper().timings().map(|parts| per_tick(&parts));
    let load = game.stepper().greatest_load();
    let view = game.view();
    let world = view.world();
    Ok(json!({
        "ms_per_tick": ms(took) / ticks,
        "slowest_ms": ms(slowest),
        "phases": per_tick(&phases),
        "parts_of_motion": motion,
        "bodies": world.bodies().len(),
        "hits_per_tick": world.hits() as f64 / ticks,
        "share_of_budget": load,
        "fallbacks": world.fallbacks(),
        "energy_drift": world.energy() / energy - 1.0,
        "peak_mib": peak_mib(),
    }))
}

/// The slowest tick, and the greatest share that any tick took of its bound: 50 ms, and 10 µs a
/// body. Script faults are allowed, since the stress scenes make mistakes on purpose.
pub fn slowest(setup: &Setup, ticks: u64) -> Result<Value, Error> {
    let bound =
        |bodies: usize| Duration::from_millis(50) + Duration::from_micros(10) * bodies as u32;
    let mut game = Game::new(setup.clone())?;
    let (mut slowest, mut share) = (Duration::ZERO, 0.0_f64);
    for _ in rounds(ticks) {
        let began = Instant::now();
        game.tick();
        let took = began.elapsed();
        slowest = slowest.max(took);
        share = share.max(took.div_duration_f64(bound(game.view().world().bodies().len())));
    }
    let bodies = game.view().world().bodies().len();
    Ok(
        json!({ "slowest_ms": ms(slowest), "share_of_bound": share, "share_of_budget": game.stepper().greatest_load(), "bodies": bodies, "peak_mib": peak_mib() }),
    )
}

/// A race from reading the track to the flag, planning included.
pub fn whole_race(setup: &Setup, most_ticks: u64) -> Result<Value, Error> {
    const LONGEST_RACE: f64 = 3600.0;
    let began = Instant::now();
    let mut game = Game::new(setup.clone())?;
    require_no_faults(&game)?;
    for _ in rounds(most_ticks) {
        if game.finished().is_some() || game.time() >= LONGEST_RACE {
            break;
        }
        game.tick();
    }
    let took = began.elapsed();
    require_no_faults(&game)?;
    Ok(json!({
        "seconds_raced": game.time(),
        "ms_per_tick": ms(took) / game.ticks().max(1) as f64,
        "times_real_time": game.time() / took.as_secs_f64(),
    }))
}

/// The most memory that this process has held, where Linux says.
fn peak_mib() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kib: f64 = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(kib / 1024.0)
}
