//! Noticing that a game cannot keep real time.

use crate::game::Game;
use std::collections::BTreeSet;
use std::time::Duration;

/// Speed is judged over at least this long and this many frames, so that one stall gives no
/// warning.
const WINDOW: (Duration, u32) = (Duration::from_secs(3), 5);
/// It is too slow under this share of the speed that it should have.
const TOO_SLOW: f64 = 0.8;

#[derive(Default)]
pub struct Lag {
    window: Window,
    /// The scenes that have already had their warning.
    told: BTreeSet<String>,
}

#[derive(Default)]
struct Window {
    frames: u32,
    elapsed: Duration,
    /// The seconds of the game that were due.
    due: f64,
    ticks: u32,
    /// The part of `elapsed` that went on ticks.
    ticking: Duration,
}

impl Lag {
    pub fn count_tick(&mut self, took: Duration) {
        self.window.ticks += 1;
        self.window.ticking += took;
    }

    /// To be called when the clock stops or starts.
    pub fn reset(&mut self) {
        self.window = Window::default();
    }

    /// Counts a frame that was played at `speed`. Gives a warning the first time in each scene
    /// that ticks are found to be too slow.
    pub fn count_frame(&mut self, elapsed: Duration, speed: f64, game: &Game) -> Option<String> {
        let window = &mut self.window;
        // The first frame may span a pause.
        if window.frames > 0 {
            window.elapsed += elapsed;
            window.due += elapsed.as_secs_f64() * speed;
        }
        window.frames += 1;
        if window.elapsed < WINDOW.0 || window.frames < WINDOW.1 {
            return None;
        }
        let Window { frames, elapsed, due, ticks, ticking } = std::mem::take(window);
        let share = f64::from(ticks) * game.dt() / due;
        // A slow game has few frames. One stall, as when a laptop sleeps, leaves the rest quick.
        let is_steady = ticking * 2 > elapsed || elapsed / frames > super::pacer::LONGEST_FRAME;
        if ticks == 0 || share >= TOO_SLOW || !is_steady || !self.told.insert(game.scene()) {
            return None;
        }
        let ms = |time: Duration, count: u32| 1e3 * time.as_secs_f64() / f64::from(count);
        let cause = if ticking * 2 > elapsed {
            let (took, allowed) = (ms(ticking, ticks), 1e3 * game.dt());
            let view = game.view();
            let (bodies, joints) = (view.world().bodies().len(), view.world().joints().len());
            format!(
                "a tick of {bodies} bodies, {joints} joints and their scripts takes {took:.1} ms \
                 of its {allowed:.1}; the profile shows what each part costs"
            )
        } else {
            format!("drawing and the rest of a frame take {:.0} ms", ms(elapsed - ticking, frames))
        };
        Some(format!("the game runs at {:.0}% of real time: {cause}", 100.0 * share))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Setup;
    use crate::watch::Layers;

    /// The warnings from 500 frames that each take `frame` ms, and hold one tick of `tick` ms.
    fn warnings(frame: u64, tick: u64, speed: f64) -> Vec<String> {
        let game = Game::new(Setup::new(Layers::built_in().sources(), "cradle")).unwrap();
        let mut lag = Lag::default();
        let mut play = || {
            lag.count_tick(Duration::from_millis(tick));
            lag.count_frame(Duration::from_millis(frame), speed, &game)
        };
        (0..500).filter_map(|_| play()).collect()
    }

    #[test]
    fn a_slow_game_is_told_of_once_with_its_cause() {
        let [ticks, frames] = [warnings(50, 45, 1.0), warnings(200, 1, 1.0)];
        assert!(matches!(&ticks[..], [one] if one.contains("takes 45.0 ms")), "{ticks:?}");
        assert!(matches!(&frames[..], [one] if one.contains("drawing")), "{frames:?}");
        assert!(warnings(17, 15, 1.0).is_empty() && warnings(50, 45, 0.2).is_empty());
    }
}
