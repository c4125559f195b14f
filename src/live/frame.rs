//! A frame's work: collecting news, running the ticks that are due, and starting previews.

use super::{Live, trails};
use crate::error::Error;
use crate::game::Game;
use crate::message::{Event, Note};
use crate::sound::Speaker;
use crate::storage::StorageFile;
use crate::watch::Watcher;
use std::time::{Duration, Instant};

/// The share of full speed in slow motion.
pub const SLOW_MOTION: f64 = 0.2;
/// How long one update may go on starting ticks, before the window gets its turn.
const FRAME_BUDGET: Duration = Duration::from_millis(25);

impl Live {
    /// Does a frame's work, `elapsed` after the last. True if there is anything new to draw.
    pub fn update(&mut self, elapsed: Duration) -> bool {
        let deadline = Instant::now() + FRAME_BUDGET;
        self.collect_news();
        let speed = if self.slow_motion { SLOW_MOTION } else { 1.0 };
        // A scene too heavy to seek in one frame rewinds from snapshot to snapshot, so that it is
        // not seen to run forward from each.
        let is_behind = self.clock.is_rewinding() && self.position.is_seeking();
        if self.clock.is_rewinding() {
            self.rewind(elapsed, speed);
        }
        self.travel(Some(if is_behind { Instant::now() } else { deadline }));
        if self.is_running() {
            self.run(elapsed, speed, deadline);
        } else if !self.clock.is_rewinding() {
            self.pacer.stop(self.game.dt());
        }
        if !self.is_running() {
            self.lag.reset();
            self.speaker.iter_mut().for_each(|speaker| speaker.rest(&self.game));
        }
        self.keep_storage(if self.is_running() { StorageFile::poll } else { StorageFile::flush });
        if self.changed {
            self.field_map.outdate();
        }
        self.update_preview();
        self.field_map.update(&self.game) | std::mem::take(&mut self.changed)
    }

    /// Whether nothing will happen until the player acts or `wake` is called.
    pub fn is_idle(&self) -> bool {
        let busy = self.is_running() || self.clock.is_rewinding() || self.position.is_seeking();
        let has_jobs = self.wants_preview() && self.previewer.needs_job();
        !(busy || self.changed || has_jobs || self.field_map.needs_job())
    }

    /// Waits until any seek has arrived and the preview and the fields' map are up to date.
    pub fn settle(&mut self) {
        self.finish_seeking();
        self.update_preview();
        while self.previewer.collect(true) {
            self.changed = true;
            self.update_preview();
        }
        self.field_map.settle(&self.game);
    }

    fn collect_news(&mut self) {
        let changes = self.watcher.as_mut().map(Watcher::take_changes).unwrap_or_default();
        if !changes.is_empty() {
            self.edit(Event::Reload(changes));
        }
        while let Some(warning) = self.watcher.as_mut().and_then(Watcher::take_warning) {
            self.warn(warning);
        }
        if let Some(news) = self.speaker.as_mut().and_then(Speaker::take_news) {
            self.tell(news);
        }
        if let Some(failure) = self.history.take_recording_failure() {
            self.warn(failure);
        }
    }

    /// Runs the ticks that are due. Those that do not fit are dropped, never owed to the next
    /// frame: a game too heavy for the machine slows down.
    pub(super) fn run(&mut self, elapsed: Duration, speed: f64, deadline: Instant) {
        self.changed = true;
        if self.game.is_held() {
            return self.pacer.stop(self.game.dt());
        }
        self.pacer.add_time(elapsed, speed);
        self.notes.extend(self.lag.count_frame(elapsed, speed, &self.game).map(Note::Warning));
        self.heed_quit();
        while self.is_running() && self.pacer.take_tick(self.game.dt()) {
            let began = Instant::now();
            self.tick();
            self.lag.count_tick(began.elapsed());
            self.heed_quit();
            if Instant::now() >= deadline || self.game.is_held() {
                self.pacer.drop_backlog(self.game.dt());
            }
        }
    }

    /// Pauses when a script calls `world.quit`, once for that step, so that the player can resume.
    fn heed_quit(&mut self) {
        let now = self.history.now();
        if !self.game.is_quitting() {
            self.quit = None;
        } else if self.quit.is_none_or(|(step, _)| step != now) {
            self.quit = Some((now, true));
            self.set_paused(true);
        }
    }

    pub(super) fn keep_storage(&mut self, keep: fn(&mut StorageFile, &Game) -> Result<(), Error>) {
        if let Some(Err(failure)) = self.storage.as_mut().map(|file| keep(file, &self.game)) {
            self.warn(failure);
        }
    }

    fn update_preview(&mut self) {
        if self.wants_preview() {
            while self.previewer.collect(false) {
                self.changed = true;
            }
            if !self.position.is_seeking() && self.previewer.needs_job() {
                let play = self.future_play(self.history.now() + trails::steps(&self.game));
                let (snapshot, now) = (self.game.snapshot(), self.history.now());
                self.previewer.start(
                    move |game| Game::restore_or_make(game, &snapshot).ok(),
                    now,
                    play,
                );
            }
        }
    }
}
