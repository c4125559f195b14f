//! All that was done to a game, in order.
//!
//! A step's *edits* are its entries up to the first play event, and its *play* is the rest, just
//! before the tick. A game is *at* a step when it has had the edits and not yet the play.

use super::Error;
use super::difference::Difference;
use super::format::{self, Document, Reason};
use super::pieces::Pieces;
use crate::game::{Game, Snapshot};
use crate::message::Event;
use crate::source::{Change, Content};
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone)]
pub enum Entry {
    Event(Event),
    State(Reason, State),
}

/// A snapshot, in memory or still packed in its file.
#[derive(Clone)]
pub enum State {
    Held(Arc<Snapshot>),
    Stored { pieces: Arc<Pieces>, document: Document, hash: u64 },
}

impl State {
    pub fn snapshot(&self) -> Result<Arc<Snapshot>, Error> {
        match self {
            Self::Held(snapshot) => Ok(snapshot.clone()),
            Self::Stored { pieces, document, .. } => match pieces.snapshot(document) {
                Ok(snapshot) => Ok(Arc::new(snapshot)),
                Err(why) => Err(self.unusable(why)),
            },
        }
    }

    pub fn restore(&self, game: &mut Game) -> Result<(), Error> {
        game.restore(&*self.snapshot()?).map_err(|why| self.unusable(why))
    }

    /// Puts `game` in this state, and says how it differed if it was not.
    fn check(&self, game: &mut Game) -> Result<Option<Difference>, Error> {
        let reached = game.snapshot();
        if matches!(self, Self::Stored { hash, .. } if *hash == reached.hash()) {
            return Ok(None);
        }
        // Another release may hash the same state differently, or have stored solver memory that
        // this one drops.
        if self.snapshot()?.hash_without_solver() == reached.hash_without_solver() {
            return Ok(None);
        }
        let seen = Difference::observe(game);
        // An earlier version holds less of the scripts' state, so it is judged by what shows.
        if matches!(self, Self::Stored { pieces, .. } if pieces.version < format::VERSION) {
            let recorded =
                Game::from_snapshot(&*self.snapshot()?).map_err(|why| self.unusable(why))?;
            if Difference::between(&seen, &recorded).is_none() {
                return Ok(None);
            }
        }
        self.restore(game)?;
        Ok(Some(Difference::of_state(&seen, game)))
    }

    fn unusable(&self, why: impl std::fmt::Display) -> Error {
        let cause = format!("a snapshot is unusable: {why}");
        match self {
            Self::Held(_) => Error::new(cause),
            Self::Stored { pieces, .. } => Error::at(&pieces.path, cause),
        }
    }
}

impl Entry {
    /// Does this again to `game`. After a snapshot the game is in its state, whatever the outcome.
    pub fn redo(&self, game: &mut Game) -> Result<Option<Difference>, Error> {
        match self {
            Self::Event(event) => game.apply(event),
            Self::State(Reason::Check, state) => return state.check(game),
            Self::State(Reason::Limit | Reason::Load, state) => state.restore(game)?,
        }
        Ok(None)
    }

    pub fn event(&self) -> Option<&Event> {
        if let Self::Event(event) = self { Some(event) } else { None }
    }

    fn is_play(&self) -> bool {
        self.event().is_some_and(Event::is_play)
    }

    /// Whether the world is replaced here, so that later play makes no sense in the old one.
    fn breaks_play(&self) -> bool {
        matches!(self, Self::Event(Event::Restart { .. }) | Self::State(Reason::Load, _))
    }

    /// Roughly the bytes that it keeps alive.
    fn weight(&self) -> usize {
        let text = |change: &Change| match change.source.as_ref().map(|source| &source.content) {
            Some(Content::Text(text)) => text.len(),
            Some(Content::Bytes(bytes)) => bytes.len(),
            _ => 0,
        };
        let carried = match self {
            Self::Event(Event::Reload(changes)) => changes.iter().map(text).sum(),
            Self::Event(Event::Console(line)) => line.len(),
            Self::State(_, State::Held(snapshot)) => snapshot.weight(None),
            _ => 0,
        };
        size_of::<(Moment, Self)>() + carried
    }
}

/// Recorded play events, to be applied again.
#[derive(Clone, Debug, Default)]
pub struct RecordedPlay {
    /// Each event with its step.
    pub events: VecDeque<(u64, Event)>,
    /// The step at which the recorded play runs out.
    pub end: u64,
}

impl RecordedPlay {
    /// Takes the next event, if it is due by `step`.
    pub fn take(&mut self, step: u64) -> Option<Event> {
        self.events.pop_front_if(|(due, _)| *due <= step).map(|(_, event)| event)
    }
}

/// A step, and whether this is in its play.
type Moment = (u64, bool);

#[derive(Clone, Default)]
pub struct EventLog {
    entries: VecDeque<(Moment, Entry)>,
    end: u64,
    weight: usize,
}

impl EventLog {
    /// The step to which new entries belong.
    pub fn end(&self) -> u64 {
        self.end
    }

    pub fn weight(&self) -> usize {
        self.weight
    }

    pub fn push(&mut self, entry: Entry) {
        self.weight += entry.weight();
        let play_has_begun = self.entries.back().is_some_and(|(last, _)| *last == (self.end, true));
        self.entries.push_back(((self.end, play_has_begun || entry.is_play()), entry));
    }

    pub fn tick(&mut self) {
        self.end += 1;
    }

    pub fn iter(&self) -> impl Iterator<Item = (u64, &Entry)> {
        self.entries.iter().map(|((step, _), entry)| (*step, entry))
    }

    /// What brings a game that has just ticked to be at `step`.
    pub fn edits(&self, step: u64) -> impl Iterator<Item = &Entry> {
        self.range(self.first(step)..self.first_play(step))
    }

    /// What a game at `step` is given before it ticks.
    pub fn play(&self, step: u64) -> impl Iterator<Item = &Entry> {
        self.range(self.first_play(step)..self.first(step + 1))
    }

    /// What a game at `step` has yet to be given.
    pub fn after(&self, step: u64) -> impl Iterator<Item = (u64, &Entry)> {
        self.entries.range(self.first_play(step)..).map(|((step, _), entry)| (*step, entry))
    }

    /// The play from `step` on, as far as `until` or the next restart or load.
    pub fn recorded_play(&self, step: u64, until: u64) -> RecordedPlay {
        let mut play = RecordedPlay { events: VecDeque::new(), end: self.end.min(until) };
        for (at, entry) in self.after(step).take_while(|(at, _)| *at < until) {
            if entry.breaks_play() {
                play.end = at;
                break;
            }
            play.events.extend(entry.event().filter(|e| e.is_play()).map(|e| (at, e.clone())));
        }
        play
    }

    /// The last snapshot among the edits of `step` or an earlier one, and the step of that.
    pub fn state_before(&self, step: u64) -> Option<(u64, &State)> {
        self.entries.range(..self.first_play(step)).rev().find_map(|entry| match entry {
            ((at, false), Entry::State(_, state)) => Some((*at, state)),
            _ => None,
        })
    }

    /// Forgets what a game at `step` has yet to be given.
    pub fn cut_after(&mut self, step: u64) {
        self.forget(self.first_play(step)..self.entries.len());
        self.end = step;
    }

    /// Forgets the steps before `step`.
    pub fn cut_before(&mut self, step: u64) {
        self.forget(0..self.first(step));
    }

    fn forget(&mut self, range: Range<usize>) {
        self.weight -= self.entries.drain(range).map(|(_, entry)| entry.weight()).sum::<usize>();
    }

    fn range(&self, range: Range<usize>) -> impl Iterator<Item = &Entry> {
        self.entries.range(range).map(|(_, entry)| entry)
    }

    fn first(&self, step: u64) -> usize {
        self.entries.partition_point(|(moment, _)| *moment < (step, false))
    }

    fn first_play(&self, step: u64) -> usize {
        self.entries.partition_point(|(moment, _)| *moment < (step, true))
    }
}
