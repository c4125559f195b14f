mod disk;
mod pacing;
mod preview;
mod quick_saves;
mod sample;
mod storage;
mod travel;

use super::*;
use crate::replay::fixture::*;
use std::time::{Duration, Instant};

/// The hop scene, paused at its start.
fn start(options: Options) -> Live {
    let mut live = Live::new(hop(), options).unwrap();
    live.set_paused(true);
    live
}

/// Lets the game run, a frame at a time, until it is at `step`, and pauses it there.
fn play_to(live: &mut Live, step: u64) {
    live.set_paused(false);
    for _ in 0..2 * step + 2 {
        if live.timeline().now == step {
            return live.set_paused(true);
        }
        live.update(Duration::from_secs_f64(live.game().dt() * 0.75));
    }
    panic!("step {step} was never reached");
}

fn go_to(live: &mut Live, step: u64) {
    live.seek(step);
    live.settle();
}
