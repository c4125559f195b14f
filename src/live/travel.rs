//! Moving a live game through time: onward, back, and off on a new branch.

use super::state::{Control, Edits, Position};
use super::{Gesture, Live, Mark};
use crate::message::Event;
use crate::replay::{self, History, RecordedPlay};
use crate::storage::StorageFile;
use std::time::{Duration, Instant};

/// Seconds of the game that one second of rewinding undoes.
const REWIND_SPEED: f64 = 2.0;

/// What a timeline shows. Its places are steps, which unlike ticks go on through a restart.
#[derive(Clone, Debug, PartialEq)]
pub struct Timeline {
    pub start: u64,
    pub now: u64,
    pub end: u64,
    /// The seconds in a step.
    pub dt: f64,
    pub marks: Vec<Mark>,
    /// The memory that history uses.
    pub bytes: usize,
    /// The most that it may use.
    pub cap: usize,
}

impl Live {
    pub fn timeline(&self) -> Timeline {
        Timeline {
            start: self.history.start(),
            now: self.destination(),
            end: self.history.end(),
            dt: self.game.dt(),
            marks: self.history.marks(),
            bytes: self.history.weight(),
            cap: History::BYTES,
        }
    }

    /// Pauses, and sets off for `step`. The way there may take more than one update.
    pub fn seek(&mut self, step: u64) {
        self.set_paused(true);
        self.head_for(step);
    }

    /// Does at once whatever is left of a seek.
    pub fn finish_seeking(&mut self) {
        self.travel(None);
    }

    pub fn step_back(&mut self) {
        self.seek(self.destination().saturating_sub(1));
    }

    /// In the past this only looks at what happened next, unless the player has just changed that.
    pub fn step_forward(&mut self) {
        self.set_paused(true);
        let edited = matches!(self.position, Position::At(Edits { by_player: true, .. }));
        let acted = edited || (self.player.has_typed() && !self.control.is_recording());
        if self.position.is_seeking() || (self.is_in_past() && !acted) {
            self.head_for(self.destination() + 1);
        } else if self.game.can_tick() {
            self.tick();
            self.previewer.moved();
        }
    }

    pub fn set_rewinding(&mut self, rewinding: bool) {
        self.set_clock(self.clock.with_rewinding(rewinding));
    }

    /// Gives the player control at this step, and forgets what came after.
    pub fn take_over(&mut self) {
        if self.control.is_recording() || self.is_following() {
            self.start_afresh();
            self.set_paused(false);
        }
    }

    pub(super) fn is_in_past(&self) -> bool {
        self.history.now() < self.history.end()
    }

    pub(super) fn is_following(&self) -> bool {
        self.is_in_past()
            || self.control.recorded_play().is_some_and(|earlier| self.history.now() < earlier.end)
    }

    /// The recorded play from here on, as far as `until`.
    pub(super) fn future_play(&self, until: u64) -> RecordedPlay {
        let mut play = self.history.recorded_play(until);
        if let Some(earlier) =
            self.control.recorded_play().filter(|_| play.end == self.history.end())
        {
            play.events
                .extend(earlier.events.iter().take_while(|(step, _)| *step < until).cloned());
            play.end = play.end.max(earlier.end);
        }
        play
    }

    pub(super) fn edit(&mut self, event: Event) {
        self.changed = true;
        self.previewer.edited(Gesture::of(&event));
        if let Event::Set { name, .. } = &event {
            self.saves.note_tuned(name);
        }
        let lasting = matches!(event, Event::Reload(_) | Event::Set { .. });
        match event {
            Event::Restart { .. } => self.start_afresh(),
            // It is applied on arrival.
            _ if lasting && self.position.is_seeking() => return self.position.carry(event),
            _ => self.stop_seeking(),
        }
        if !self.is_in_past() {
            self.storage.iter_mut().for_each(|file| file.resume(&self.game));
        }
        self.game.apply(&event);
        if self.is_in_past() || self.control.is_recording() {
            self.position.add_edit(event.clone());
            if lasting {
                self.position.carry(event);
            }
        } else {
            self.history.log(&self.game, vec![event]);
        }
    }

    /// Goes on by one step: through a recording that is unchanged, or else into a new future.
    pub(super) fn tick(&mut self) {
        self.changed = true;
        if self.control.is_recording() && !self.position.is_edited() {
            return self.replay_tick();
        }
        self.branch();
        self.storage.iter_mut().for_each(|file| file.resume(&self.game));
        let now = self.history.now();
        if self
            .control
            .recorded_play()
            .is_some_and(|earlier| now >= earlier.end || self.player.wants_control())
        {
            self.control = Control::Player;
            self.player.synchronise(&self.game.input());
        }
        let play: Vec<Event> = match &mut self.control {
            Control::Earlier(earlier) => std::iter::from_fn(|| earlier.take(now)).collect(),
            _ => self.player.take_play(),
        };
        play.iter().for_each(|event| self.game.apply(event));
        self.history.log(&self.game, play);
        self.history.tick(&mut self.game);
        self.note_signals();
        self.speaker.iter_mut().for_each(|speaker| speaker.play(&mut self.game));
    }

    /// Goes on by one step of history.
    fn advance(&mut self) -> Result<(), replay::Error> {
        self.history.advance(&mut self.game)?;
        self.note_signals();
        Ok(())
    }

    fn note_signals(&mut self) {
        self.signals.record(self.history.now(), &self.game.signals());
    }

    fn replay_tick(&mut self) {
        if !self.is_in_past() {
            self.set_paused(true);
            return self.tell("This is the end of the recording.");
        }
        let agreed = self.history.first_difference().is_none();
        if let Err(error) = self.advance() {
            self.set_paused(true);
            self.warn(error);
        }
        self.speaker.iter_mut().for_each(|speaker| speaker.play(&mut self.game));
        if let Some(difference) = self.history.first_difference().filter(|_| agreed) {
            self.warn(format!("the replay goes on from the recorded state, for {difference}"));
        }
    }

    /// Makes this step the end of history. The play that came after it is kept, to be followed
    /// again.
    fn branch(&mut self) {
        if self.control.is_recording() {
            self.player.forget_play();
        }
        if self.is_in_past() || self.control.is_recording() {
            self.control = Control::Earlier(self.future_play(u64::MAX));
            self.history.branch();
        }
        self.history.log(&self.game, self.position.take_unlogged());
    }

    /// Makes this step the end of history, with no recorded play to follow.
    pub(super) fn start_afresh(&mut self) {
        self.stop_seeking();
        self.branch();
        self.control = Control::Earlier(RecordedPlay::default());
        self.player.forget_play();
        self.previewer.clear();
    }

    fn destination(&self) -> u64 {
        self.position.target().unwrap_or(self.history.now())
    }

    fn head_for(&mut self, step: u64) {
        let step = step.clamp(self.history.start(), self.history.end());
        if step != self.destination() {
            if self.control.is_player() {
                self.control = Control::Earlier(RecordedPlay::default());
            }
            self.position.seek(step);
            self.player.forget_play();
            self.previewer.moved();
        }
    }

    pub(super) fn rewind(&mut self, elapsed: Duration, speed: f64) {
        self.pacer.add_time(elapsed, speed * REWIND_SPEED);
        let steps = std::iter::repeat_with(|| self.pacer.take_tick(self.game.dt()));
        let steps = steps.take_while(|due| *due).count() as u64;
        self.head_for(self.destination().saturating_sub(steps));
    }

    /// Ends any seek where it has got to.
    fn stop_seeking(&mut self) {
        if self.position.is_seeking() {
            self.position.seek(self.history.now());
            self.finish_seeking();
        }
    }

    /// Works toward the target until `deadline`, and on arrival brings in the present code.
    pub(super) fn travel(&mut self, deadline: Option<Instant>) {
        let Some(target) = self.position.target() else { return };
        self.changed = true;
        self.keep_storage(StorageFile::leave);
        self.notes.extend(self.game.take_notes());
        let outcome = self.go_toward(target, deadline);
        if outcome.is_err() || self.history.now() == target {
            self.arrive();
        }
        // The game said all this when it first ran these steps.
        self.game.take_notes();
        self.speaker.iter_mut().for_each(|speaker| speaker.hush(&mut self.game));
        if let Err(error) = outcome {
            self.warn(error);
        }
    }

    fn arrive(&mut self) {
        // A recording is shown with the code that it had at this step.
        let later =
            if self.control.is_recording() { Vec::new() } else { self.history.later_edits() };
        self.position.arrive(later).iter().for_each(|edit| self.game.apply(edit));
        if !self.is_in_past() && !self.control.is_recording() {
            self.branch();
        }
    }

    fn go_toward(&mut self, target: u64, deadline: Option<Instant>) -> Result<(), replay::Error> {
        self.history.approach(&mut self.game, target, self.position.is_edited())?;
        self.position.restored();
        while self.history.now() < target && deadline.is_none_or(|end| Instant::now() < end) {
            self.advance()?;
        }
        Ok(())
    }
}
