//! Turns frames of uneven length into ticks of a fixed length.

use std::time::{Duration, Instant};

/// The most that one frame counts for. After a longer one the game is late, and stays so, since
/// the ticks to catch up would make the next frame longer still.
pub(super) const LONGEST_FRAME: Duration = Duration::from_millis(100);

#[derive(Debug, Default)]
pub struct Pacer {
    /// Seconds of the game that are due and not yet run.
    owed: f64,
    /// When time was last counted. `None` while the clock is stopped.
    counted: Option<Instant>,
}

impl Pacer {
    /// Sleeps until a tick of `dt` is due.
    pub fn wait(&mut self, dt: f64) {
        while !self.take_tick(dt) {
            let since = self.counted.unwrap_or_else(Instant::now);
            let due = Duration::from_secs_f64(dt - self.owed).min(LONGEST_FRAME / 2);
            std::thread::sleep(due.saturating_sub(since.elapsed()));
            self.add_time(since.elapsed(), 1.0);
        }
    }

    /// Counts a frame. The first after a stop counts for nothing: it spans the stop.
    pub(super) fn add_time(&mut self, elapsed: Duration, speed: f64) {
        if self.counted.replace(Instant::now()).is_some() {
            self.owed += elapsed.min(LONGEST_FRAME).as_secs_f64() * speed;
        }
    }

    /// Takes one tick, if one is due.
    pub(super) fn take_tick(&mut self, dt: f64) -> bool {
        let due = self.owed >= dt;
        if due {
            self.owed -= dt;
        }
        due
    }

    /// Drops the whole ticks that are due.
    pub(super) fn drop_backlog(&mut self, dt: f64) {
        self.owed %= dt;
    }

    /// Stops the clock, with a tick of `dt` due as soon as it starts: drawing lags by up to a tick,
    /// and would otherwise jump back from the present poses that it showed meanwhile.
    pub(super) fn stop(&mut self, dt: f64) {
        *self = Self { owed: dt, counted: None };
    }

    /// The share of the next tick that is due.
    pub(super) fn fraction(&self, dt: f64) -> f64 {
        (self.owed / dt).min(1.0)
    }
}
