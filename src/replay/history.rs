//! A game's past, and the way back to any step of it.

use super::event_log::{Entry, EventLog, RecordedPlay, State};
use super::format::Reason;
use super::keyframes::Keyframes;
use super::{Difference, Error, Recorder, Recording, Variant};
use crate::game::{Game, Snapshot};
use crate::message::Event;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

/// How far back a game that is being played can go, in seconds of its own time.
const SPAN: f64 = 120.0;

/// Something worth showing on a timeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    pub step: u64,
    pub kind: MarkKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkKind {
    Reload,
    Set,
    Console,
    Restart,
    Load,
    /// A replay did not come to the state that was recorded.
    Differs,
}

/// Keeps the event log of one game, and knows which step that game is at.
/// The methods that add to the event log are for a game at its end: see [`Self::branch`].
pub struct History {
    event_log: EventLog,
    keyframes: Keyframes,
    now: u64,
    cap: usize,
    differences: BTreeMap<u64, Difference>,
    recorder: Option<Recorder>,
}

impl History {
    /// The memory that a history may use: a quarter for the event log, the rest for snapshots.
    pub const BYTES: usize = 128 << 20;

    /// A history that starts with `game`, and uses up to `cap` bytes.
    pub fn new(game: &Game, cap: usize, recorder: Option<Recorder>) -> Self {
        let keyframes = keyframes_from(0, game, cap);
        let (event_log, differences) = Default::default();
        Self { event_log, keyframes, now: 0, cap, differences, recorder }
    }

    /// A recording as a history, with its game at the first step.
    pub fn of(recording: Recording, variant: Option<&Variant>) -> Result<(Self, Game), Error> {
        let (mut game, event_log) = match variant {
            Some(variant) => variant.of(&recording)?,
            None => (recording.start()?, recording.event_log),
        };
        let mut history = Self { event_log, ..Self::new(&game, Self::BYTES, None) };
        history.arrive(&mut game)?;
        Ok((history, game))
    }

    /// The earliest step that can be reached.
    pub fn start(&self) -> u64 {
        self.keyframes.oldest().0
    }

    pub fn now(&self) -> u64 {
        self.now
    }

    pub fn end(&self) -> u64 {
        self.event_log.end()
    }

    /// Roughly the memory in use.
    pub fn weight(&self) -> usize {
        self.keyframes.weight() + self.event_log.weight()
    }

    pub fn marks(&self) -> Vec<Mark> {
        let kind = |entry: &Entry| match entry {
            Entry::Event(Event::Reload(_)) => Some(MarkKind::Reload),
            Entry::Event(Event::Set { .. }) => Some(MarkKind::Set),
            Entry::Event(Event::Console(_)) => Some(MarkKind::Console),
            Entry::Event(Event::Restart { .. }) => Some(MarkKind::Restart),
            Entry::State(Reason::Load, _) => Some(MarkKind::Load),
            _ => None,
        };
        let edits = self.event_log.iter().filter_map(|(step, entry)| Some((step, kind(entry)?)));
        let differences = self.differences.keys().map(|step| (*step, MarkKind::Differs));
        let mut marks: Vec<_> =
            edits.chain(differences).map(|(step, kind)| Mark { step, kind }).collect();
        marks.dedup();
        marks.retain(|mark| mark.step >= self.start());
        marks
    }

    /// The earliest check that has failed so far.
    pub fn first_difference(&self) -> Option<&Difference> {
        self.differences.values().next()
    }

    /// The reloads and tunings that came after the present step, but for values set again later.
    pub fn later_edits(&self) -> Vec<Event> {
        let mut edits: Vec<&Event> = Vec::new();
        for event in self.event_log.after(self.now).filter_map(|(_, entry)| entry.event()) {
            if let Event::Set { name, .. } = event {
                edits.retain(|edit| !matches!(edit, Event::Set { name: old, .. } if old == name));
            }
            edits.extend(matches!(event, Event::Set { .. } | Event::Reload(_)).then_some(event));
        }
        edits.into_iter().cloned().collect()
    }

    /// The play that came after the present step, as far as `until`.
    pub fn recorded_play(&self, until: u64) -> RecordedPlay {
        self.event_log.recorded_play(self.now, until)
    }

    /// Notes `events`, which `game` has just been given.
    pub fn log(&mut self, game: &Game, events: Vec<Event>) {
        let edited = events.iter().any(|event| !event.is_play());
        for event in events {
            self.recorder.iter().for_each(|recorder| recorder.event(&event));
            self.event_log.push(Entry::Event(event));
        }
        if edited && game.hit_limit() {
            self.log_state(Reason::Limit, Arc::new(game.snapshot()));
        }
        if edited {
            self.trim(game);
        }
    }

    pub fn load(&mut self, game: &mut Game, snapshot: Arc<Snapshot>) -> Result<(), Error> {
        State::Held(snapshot.clone()).restore(game)?;
        self.log_state(Reason::Load, snapshot);
        self.trim(game);
        Ok(())
    }

    /// Runs a tick that has not been run before.
    pub fn tick(&mut self, game: &mut Game) {
        self.run_tick(game);
        self.event_log.tick();
        self.recorder.iter_mut().for_each(|recorder| recorder.ticked(game));
        if game.hit_limit() {
            self.event_log
                .push(Entry::State(Reason::Limit, State::Held(Arc::new(game.snapshot()))));
        }
        self.trim(game);
    }

    /// Runs again the tick that follows the present step, with all that was done around it.
    pub fn advance(&mut self, game: &mut Game) -> Result<(), Error> {
        self.event_log.play(self.now).try_for_each(|entry| entry.redo(game).map(drop))?;
        self.run_tick(game);
        self.arrive(game)
    }

    /// Puts `game` at the best step from which to advance to `target`. That may be where it is,
    /// unless it has been `changed` in ways that the event log does not know of.
    pub fn approach(&mut self, game: &mut Game, target: u64, changed: bool) -> Result<(), Error> {
        let (keyframe, snapshot) = self.keyframes.before(target);
        let stored = self.event_log.state_before(target).filter(|(step, _)| *step > keyframe);
        let from = stored.map_or(keyframe, |(step, _)| step);
        if !changed && (from..=target).contains(&self.now) {
            return Ok(());
        }
        match stored {
            Some((_, state)) => state.restore(game)?,
            None => game.restore(snapshot).map_err(Error::new)?,
        }
        self.now = from;
        // A snapshot in the event log already includes the edits logged before it.
        let edits: Vec<&Entry> = self.event_log.edits(from).collect();
        let last_state = edits.iter().rposition(|entry| entry.event().is_none());
        let done = last_state.filter(|_| stored.is_some()).map_or(0, |index| index + 1);
        edits[done..].iter().try_for_each(|entry| entry.redo(game).map(drop))
    }

    /// Makes the present step the end, and forgets what came after.
    pub fn branch(&mut self) {
        if self.event_log.after(self.now).next().is_some() || self.now < self.end() {
            self.recorder.iter().for_each(|recorder| recorder.rewound(self.now));
            self.event_log.cut_after(self.now);
            self.keyframes.cut_after(self.now);
            self.differences.split_off(&(self.now + 1));
        }
    }

    pub fn is_recording(&self) -> bool {
        self.recorder.is_some()
    }

    /// If the recording has failed, closes it and gives the reason, once.
    pub fn take_recording_failure(&mut self) -> Option<Error> {
        self.recorder.take_if(|recorder| recorder.has_failed())?.close().err()
    }

    /// Completes the recording. `last` is the game, if it is at the end with nothing unlogged.
    pub fn close(self, last: Option<&Game>) -> Result<(), Error> {
        match (self.recorder, last) {
            (Some(recorder), Some(game)) => recorder.finish(game),
            (Some(recorder), None) => recorder.close(),
            (None, _) => Ok(()),
        }
    }

    fn run_tick(&mut self, game: &mut Game) {
        let began = Instant::now();
        game.tick();
        self.now += 1;
        self.keyframes.offer(self.now, game, began.elapsed());
    }

    fn arrive(&mut self, game: &mut Game) -> Result<(), Error> {
        for entry in self.event_log.edits(self.now) {
            self.differences.extend(entry.redo(game)?.map(|difference| (self.now, difference)));
        }
        Ok(())
    }

    fn log_state(&mut self, reason: Reason, snapshot: Arc<Snapshot>) {
        self.recorder.iter_mut().for_each(|recorder| recorder.snapshot(reason, snapshot.clone()));
        self.event_log.push(Entry::State(reason, State::Held(snapshot)));
    }

    /// Forgets what is older than the span, and more if the event log is over its share of memory.
    fn trim(&mut self, game: &Game) {
        let span = (SPAN / game.dt()) as u64;
        let too_heavy = |event_log: &EventLog| event_log.weight() > event_log_share(self.cap);
        while let (oldest, Some(next)) = self.keyframes.oldest()
            && (self.now - next >= span
                || self.now - oldest > 2 * span
                || too_heavy(&self.event_log))
        {
            self.keyframes.drop_oldest();
            self.event_log.cut_before(next);
        }
        if too_heavy(&self.event_log) {
            self.event_log.cut_before(self.now + 1);
            self.keyframes = keyframes_from(self.now, game, self.cap);
        }
    }
}

fn event_log_share(cap: usize) -> usize {
    cap / 4
}

fn keyframes_from(step: u64, game: &Game, cap: usize) -> Keyframes {
    Keyframes::new(step, game, cap - event_log_share(cap))
}
