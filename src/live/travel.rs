//! Moving a live game through time: onward, back, and off on a new branch.

use super::{Live, Mark};
use crate::message::Event;
use crate::replay::{self, Cues, History};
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
        let acted = self.edited_here || (self.hands.has_typed() && !self.replaying);
        if self.target.is_some() || (self.is_in_past() && !acted) {
            self.head_for(self.destination() + 1);
        } else if self.can_tick() {
            self.tick();
            self.previewer.moved();
        }
    }

    pub fn set_rewinding(&mut self, rewinding: bool) {
        if rewinding != self.rewinding {
            self.rewinding = rewinding;
            self.change_pace();
        }
    }

    /// Puts the game in the player's hands, here and now, and forgets what came after.
    pub fn take_over(&mut self) {
        if self.replaying || self.is_following() {
            self.start_afresh();
            self.set_paused(false);
        }
    }

    pub(super) fn is_in_past(&self) -> bool {
        self.history.now() < self.history.end()
    }

    pub(super) fn is_following(&self) -> bool {
        self.is_in_past() || self.cues.as_ref().is_some_and(|cues| self.history.now() < cues.end)
    }

    /// The recorded play from here on, as far as `until`.
    pub(super) fn future_play(&self, until: u64) -> Cues {
        let mut play = self.history.cues(until);
        if let Some(cues) = self.cues.as_ref().filter(|_| play.end == self.history.end()) {
            play.events.extend(cues.events.iter().take_while(|(step, _)| *step < until).cloned());
            play.end = play.end.max(cues.end);
        }
        play
    }

    pub(super) fn edit(&mut self, event: Event) {
        self.changed = true;
        self.previewer.edited(&event);
        if let Event::Set { name, .. } = &event {
            self.saves.note_tuned(name);
        }
        let lasting = matches!(event, Event::Reload(_) | Event::Set { .. });
        match event {
            Event::Restart { .. } => self.start_afresh(),
            // It is applied on arrival.
            _ if lasting && self.target.is_some() => return self.carry(event),
            _ => self.halt(),
        }
        self.game.apply(&event);
        if self.is_in_past() || self.replaying {
            self.edited_here = true;
            self.unlogged.push(event.clone());
            if lasting {
                self.carry(event);
            }
        } else {
            self.history.log(&self.game, vec![event]);
        }
    }

    fn carry(&mut self, edit: Event) {
        // Of a slider's drag, only where it ended matters.
        if let Event::Set { name, .. } = &edit {
            self.carried.pop_if(|last| matches!(last, Event::Set { name: old, .. } if old == name));
        }
        self.carried.push(edit);
    }

    /// Goes on by one step: through a recording that is unchanged, or else into a new future.
    pub(super) fn tick(&mut self) {
        self.changed = true;
        if self.replaying && self.unlogged.is_empty() {
            return self.replay_tick();
        }
        self.branch();
        let now = self.history.now();
        if self.cues.as_ref().is_some_and(|cues| now >= cues.end || self.hands.want_control()) {
            self.cues = None;
            self.hands.take_hold(&self.game.input().held);
        }
        let play: Vec<Event> = match &mut self.cues {
            Some(cues) => std::iter::from_fn(|| cues.take(now)).collect(),
            None => self.hands.take_play(),
        };
        play.iter().for_each(|event| self.game.apply(event));
        self.history.log(&self.game, play);
        self.history.tick(&mut self.game);
    }

    fn replay_tick(&mut self) {
        if !self.is_in_past() {
            self.set_paused(true);
            return self.tell("This is the end of the recording.");
        }
        let agreed = self.history.first_difference().is_none();
        if let Err(error) = self.history.advance(&mut self.game) {
            self.set_paused(true);
            self.complain(error);
        }
        if let Some(difference) = self.history.first_difference().filter(|_| agreed) {
            self.complain(format!("the replay goes on from the recorded state, for {difference}"));
        }
    }

    /// Makes this step the end of history. The play that came after it becomes the cues.
    fn branch(&mut self) {
        if self.is_in_past() || self.replaying {
            self.cues = Some(self.future_play(u64::MAX));
            self.history.branch();
        }
        if std::mem::take(&mut self.replaying) {
            self.hands.forget_play();
        }
        self.history.log(&self.game, std::mem::take(&mut self.unlogged));
        self.carried.clear();
        self.edited_here = false;
    }

    /// Makes this step the end of history, with no recorded play to follow.
    pub(super) fn start_afresh(&mut self) {
        self.halt();
        self.branch();
        self.cues = None;
        self.let_go();
        self.previewer.clear();
    }

    /// From here the game may hold other keys than the player does, until they are handed back.
    pub(super) fn let_go(&mut self) {
        self.cues.get_or_insert_default();
        self.hands.forget_play();
    }

    fn destination(&self) -> u64 {
        self.target.unwrap_or(self.history.now())
    }

    fn head_for(&mut self, step: u64) {
        let step = step.clamp(self.history.start(), self.history.end());
        if step != self.destination() {
            if self.cues.is_none() {
                self.warn_of_stateful_scripts();
            }
            self.target = Some(step);
            self.let_go();
            self.previewer.moved();
        }
    }

    fn warn_of_stateful_scripts(&mut self) {
        for script in self.game.stateful_scripts() {
            self.complain(replay::stateful_warning(&script));
        }
    }

    pub(super) fn rewind(&mut self, elapsed: Duration, speed: f64) {
        self.pacer.earn(elapsed, speed * REWIND_SPEED);
        let steps = std::iter::repeat_with(|| self.pacer.spend(self.game.dt()));
        let steps = steps.take_while(|due| *due).count() as u64;
        self.head_for(self.destination().saturating_sub(steps));
    }

    /// Ends any seek where it has got to.
    fn halt(&mut self) {
        self.target = self.target.map(|_| self.history.now());
        self.finish_seeking();
    }

    /// Works toward the target until `deadline`, and on arrival brings in the present code.
    pub(super) fn travel(&mut self, deadline: Option<Instant>) {
        let Some(target) = self.target else { return };
        self.changed = true;
        self.notes.extend(self.game.take_notes());
        let outcome = self.go_toward(target, deadline);
        let arrived = outcome.is_err() || self.history.now() == target;
        if arrived && !self.replaying {
            self.unlogged = self.history.later_edits();
        }
        if arrived {
            self.target = None;
            self.unlogged.extend(self.carried.iter().cloned());
            self.unlogged.iter().for_each(|edit| self.game.apply(edit));
        }
        if arrived && !self.is_in_past() && !self.replaying {
            self.branch();
        }
        // All of this has been said before.
        self.game.take_notes();
        if let Err(error) = outcome {
            self.complain(error);
        }
    }

    fn go_toward(&mut self, target: u64, deadline: Option<Instant>) -> Result<(), replay::Error> {
        self.history.approach(&mut self.game, target, !self.unlogged.is_empty())?;
        self.unlogged.clear();
        self.edited_here = false;
        while self.history.now() < target && deadline.is_none_or(|end| Instant::now() < end) {
            self.history.advance(&mut self.game)?;
        }
        Ok(())
    }
}
