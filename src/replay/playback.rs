//! Playing a recording from end to end with no window, to see whether it comes out the same.

use super::difference::motion_digest;
use super::event_log::{Entry, EventLog};
use super::format::Reason;
use super::{Difference, Error, Recording, Variant};
use crate::game::Game;

/// How a replay compares with what was recorded.
#[derive(Debug, Default)]
pub struct Findings {
    /// State hashes compared.
    pub checks: usize,
    /// How many of those differed. Each time, the replay went on from the recorded snapshot.
    pub mismatches: usize,
    /// The first tick after which the bodies were not as recorded.
    pub drifted_at: Option<u64>,
    /// What differed at the first mismatch.
    pub mismatch: Option<Difference>,
    /// Where a variant first diverged from the recording.
    pub change: Option<Difference>,
}

impl Findings {
    /// Whether the recording played as it was recorded.
    pub fn agree(&self) -> bool {
        self.mismatches == 0 && self.drifted_at.is_none()
    }
}

pub struct Playback {
    recording: Recording,
    game: Game,
    /// Runs beside the game as recorded, step for step.
    variant: Option<(Game, EventLog)>,
    step: u64,
    findings: Findings,
}

impl Playback {
    pub fn new(recording: Recording, variant: Option<&Variant>) -> Result<Self, Error> {
        let variant = variant.map(|variant| variant.of(&recording)).transpose()?;
        let game = recording.start()?;
        let mut playback =
            Self { recording, game, variant, step: 0, findings: Findings::default() };
        playback.redo_step()?;
        Ok(playback)
    }

    /// The game to show: the variant, if there is one.
    pub fn game(&mut self) -> &mut Game {
        self.variant.as_mut().map_or(&mut self.game, |(game, _)| game)
    }

    /// The game that was shown, as far as it has got, and how it compared.
    pub fn finish(self) -> (Game, Findings) {
        (self.variant.map_or(self.game, |(game, _)| game), self.findings)
    }

    /// Runs the next tick. False if there was none left.
    pub fn advance(&mut self) -> Result<bool, Error> {
        let Some(&digest) = self.recording.digests.get(self.step as usize) else {
            return Ok(false);
        };
        self.step += 1;
        self.game.tick();
        self.variant.iter_mut().for_each(|(game, _)| game.tick());
        let is_limit = |entry: &Entry| matches!(entry, Entry::State(Reason::Limit, _));
        if self.findings.drifted_at.is_none()
            && motion_digest(&self.game) != digest
            && !self.recording.event_log.edits(self.step).any(is_limit)
        {
            self.findings.drifted_at = Some(self.game.ticks());
        }
        self.redo_step().map(|()| true)
    }

    /// Does all that was done between this step's tick and the next.
    fn redo_step(&mut self) -> Result<(), Error> {
        let findings = &mut self.findings;
        for entry in whole_step(&self.recording.event_log, self.step) {
            findings.checks += usize::from(matches!(entry, Entry::State(Reason::Check, _)));
            if let Some(difference) = entry.redo(&mut self.game)? {
                findings.mismatches += 1;
                findings.mismatch.get_or_insert(difference);
            }
        }
        if let Some((changed, event_log)) = &mut self.variant {
            whole_step(event_log, self.step).try_for_each(|entry| entry.redo(changed).map(drop))?;
            self.game.take_notes();
            if findings.change.is_none() {
                findings.change = Difference::between(&Difference::observe(changed), &self.game);
            }
        }
        Ok(())
    }
}

fn whole_step(event_log: &EventLog, step: u64) -> impl Iterator<Item = &Entry> {
    event_log.edits(step).chain(event_log.play(step))
}
