//! A game being played: pacing, pause, the watcher and the timeline. It knows no window.
//!
//! `frame.rs` has a frame's work, `state.rs` the states that it can be in, and `travel.rs` the
//! moves through its history.

mod field_map;
mod frame;
mod lag;
mod pacer;
mod player;
mod preview;
mod quick_saves;
mod saves;
mod signal_log;
mod state;
#[cfg(test)]
mod tests;
mod trails;
mod travel;
mod worker;

pub use crate::replay::{Mark, MarkKind};
pub use field_map::{FieldMap, Lattice, Pull};
pub use pacer::Pacer;
pub use preview::{Gesture, Preview, Previewer};
pub use quick_saves::key_for;
pub use trails::Trail;
pub use travel::Timeline;
pub use worker::Worker;

use crate::game::{Game, Setup, StartError};
use crate::limits::IN_BROWSER;
use crate::message::{Event, Note, Plotter};
use crate::replay::{self, History, Recorder, Recording, Variant};
use crate::sound::Speaker;
use crate::storage::StorageFile;
use crate::watch::{Layers, Wake, Watcher, dropped};
use glam::DVec2;
use lag::Lag;
use player::PlayerInput;
use saves::Saves;
use signal_log::SignalLog;
use state::{Clock, Control, Position};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Default)]
pub struct Options {
    /// The folders to reload from, and to keep values in.
    pub watch: Option<Layers>,
    pub poll: bool,
    pub record: Option<PathBuf>,
    pub storage: Option<StorageFile>,
    /// Names the game's quick-save file. With `None`, each scene has its own.
    pub key: Option<String>,
    pub speaker: Option<Speaker>,
    /// Called from other threads when [`Live::update`] has something to collect.
    pub wake: Option<Wake>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Start(#[from] StartError),
    #[error(transparent)]
    Recording(#[from] replay::Error),
    #[error("{0}")]
    Storage(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Playing,
    Paused,
    Rewinding,
    /// Resumed from the past, on the inputs recorded there, until the player gives one.
    Following,
    /// Playing a recording.
    Replaying,
}

/// News for the player that does not come from the game itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Announcement {
    pub text: String,
    pub is_error: bool,
}

pub struct Live {
    game: Game,
    history: History,
    clock: Clock,
    control: Control,
    position: Position,
    player: PlayerInput,
    pacer: Pacer,
    lag: Lag,
    slow_motion: bool,
    watcher: Option<Watcher>,
    previewer: Previewer,
    pub field_map: FieldMap,
    saves: Saves,
    signals: SignalLog,
    storage: Option<StorageFile>,
    speaker: Option<Speaker>,
    notes: Vec<Note>,
    messages: Vec<Announcement>,
    /// The step at which `world.quit` last paused the game, and whether [`Self::take_quit`] has yet
    /// to report it.
    quit: Option<(u64, bool)>,
    /// Whether there is anything new to draw.
    changed: bool,
}

impl Live {
    pub fn new(setup: Setup, options: Options) -> Result<Self, Error> {
        let game = Game::new(setup.clone())?;
        let record = |path: &PathBuf| Recorder::create(path, Some(&setup), &game);
        let recorder = options.record.as_ref().map(record).transpose()?;
        let history = History::new(&game, History::BYTES, recorder);
        let mut live = Self::with(game, history, options);
        setup.kept.iter().chain(&setup.values).for_each(|(name, _)| live.saves.note_tuned(name));
        Ok(live)
    }

    /// Plays `recording`, or a variant of it, until the player takes over.
    pub fn replay(
        recording: Recording,
        variant: Option<&Variant>,
        options: Options,
    ) -> Result<Self, Error> {
        let warning = recording.warning();
        let (history, game) = History::of(recording, variant)?;
        let mut live = Self { control: Control::Recording, ..Self::with(game, history, options) };
        warning.into_iter().for_each(|warning| live.warn(warning));
        Ok(live)
    }

    fn with(game: Game, history: History, options: Options) -> Self {
        let wake = options.wake.unwrap_or_else(|| Arc::new(|| ()));
        let saves = Saves::new(options.watch.as_ref(), options.key);
        let watched = options.watch.filter(|_| !IN_BROWSER);
        Self {
            game,
            history,
            clock: Clock::Running,
            control: Control::Player,
            position: Position::default(),
            player: PlayerInput::default(),
            pacer: Pacer::default(),
            lag: Lag::default(),
            slow_motion: false,
            saves,
            signals: SignalLog::default(),
            storage: options.storage,
            speaker: options.speaker,
            watcher: watched.map(|files| Watcher::start(files, options.poll, wake.clone())),
            field_map: FieldMap::new(wake.clone()),
            previewer: Previewer::new(wake),
            notes: Vec::new(),
            messages: Vec::new(),
            quit: None,
            changed: true,
        }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// For drawing and inspecting. Events and ticks must go through `self`, or history misses them.
    pub fn game_mut(&mut self) -> &mut Game {
        &mut self.game
    }

    /// How far drawing should go from each body's previous pose to its present one.
    pub fn fraction(&self) -> f64 {
        if self.is_running() { self.pacer.fraction(self.game.dt()) } else { 1.0 }
    }

    pub fn mode(&self) -> Mode {
        match (self.clock, &self.control) {
            (Clock::Rewinding { .. }, _) => Mode::Rewinding,
            (Clock::Paused, _) => Mode::Paused,
            (Clock::Running, Control::Recording) => Mode::Replaying,
            (Clock::Running, _) if self.is_following() => Mode::Following,
            (Clock::Running, _) => Mode::Playing,
        }
    }

    pub fn is_replay(&self) -> bool {
        self.control.is_recording()
    }

    pub fn is_recording(&self) -> bool {
        self.history.is_recording()
    }

    /// Play waits for the next tick. An edit acts at once.
    pub fn send(&mut self, event: Event) {
        if event.is_play() {
            self.player.note(event, self.control.is_player());
        } else {
            self.edit(event);
        }
    }

    pub fn restart(&mut self, scene: Option<String>) {
        self.edit(Event::Restart { scene });
    }

    /// Reloads from a script or a mod that has been dropped on the window.
    pub fn take_dropped(&mut self, path: &Path) {
        match dropped::changes(&self.game.sources(), path) {
            Ok(changes) if changes.is_empty() => self.tell("That changes nothing"),
            Ok(changes) => self.edit(Event::Reload(changes)),
            Err(error) => self.warn(error),
        }
    }

    /// Writes any change to `storage` now, since the next frame may never come.
    pub fn flush_storage(&mut self) {
        self.keep_storage(StorageFile::flush);
    }

    pub fn paused(&self) -> bool {
        self.clock.is_paused()
    }

    pub fn set_paused(&mut self, paused: bool) {
        self.set_clock(self.clock.with_paused(paused));
    }

    pub fn slow_motion(&self) -> bool {
        self.slow_motion
    }

    pub fn set_slow_motion(&mut self, slow_motion: bool) {
        (self.slow_motion, self.changed) = (slow_motion, true);
    }

    /// The next few seconds, while paused.
    pub fn preview(&self) -> Option<Preview<'_>> {
        self.wants_preview().then(|| self.previewer.preview())
    }

    /// In a large scene, only the bodies nearest to `point` get a trail.
    pub fn look_at(&mut self, point: DVec2) {
        self.previewer.look_at(point, self.game.view().world().bodies().len());
    }

    /// What scripts plotted in the last `ticks` of this run of the scene, oldest first: how many
    /// ticks ago, who, under what name, and the value.
    pub fn signals(&self, ticks: u64) -> impl Iterator<Item = (u64, &Plotter, &str, f64)> {
        let (now, ticks) = (self.history.now(), ticks.min(self.game.scene_ticks()));
        let values = self.signals.within(now.saturating_sub(ticks) + 1..now + 1);
        values.map(move |(step, plotter, name, value)| (now - step, plotter, name, value))
    }

    /// The game's notes, without those that it repeats while seeking.
    pub fn take_notes(&mut self) -> Vec<Note> {
        self.notes.extend(self.game.take_notes());
        std::mem::take(&mut self.notes)
    }

    /// Whether a script has called `world.quit` since this was last asked. The game has then paused.
    pub fn take_quit(&mut self) -> bool {
        self.quit.as_mut().is_some_and(|(_, is_news)| std::mem::take(is_news))
    }

    pub fn take_messages(&mut self) -> Vec<Announcement> {
        std::mem::take(&mut self.messages)
    }

    /// Completes the storage file, and the recording if one is being made.
    pub fn close(mut self) -> Result<(), Error> {
        let kept = self.storage.as_mut().map_or(Ok(()), |file| file.leave(&self.game));
        let at_end = !self.is_in_past() && !self.position.is_edited();
        self.history.close(at_end.then_some(&self.game))?;
        kept.map_err(|why| Error::Storage(why.to_string()))
    }

    fn set_clock(&mut self, clock: Clock) {
        if clock != self.clock {
            (self.clock, self.changed) = (clock, true);
            self.pacer.stop(self.game.dt());
            self.lag.reset();
            self.player.anchor_mouse();
            self.previewer.clear();
        }
    }

    fn is_running(&self) -> bool {
        let can_go_on = self.control.is_recording() || self.game.can_tick();
        self.clock == Clock::Running && !self.position.is_seeking() && can_go_on
    }

    fn wants_preview(&self) -> bool {
        self.clock == Clock::Paused
    }

    fn tell(&mut self, text: impl ToString) {
        self.messages.push(Announcement { text: text.to_string(), is_error: false });
        self.changed = true;
    }

    fn warn(&mut self, text: impl ToString) {
        self.messages.push(Announcement { text: text.to_string(), is_error: true });
        self.changed = true;
    }
}
