//! Checking that a rewind changes nothing.

use crate::game::{Game, Setup, Snapshot, StartError};
use crate::message::Event;
use crate::replay::Difference;

/// A second game, which is given the same events as the first and is restored before every tick.
pub struct Twin(Game);

impl Twin {
    pub fn new(setup: Setup) -> Result<Self, StartError> {
        Game::new(setup).map(Self)
    }

    /// Follows `straight` through the tick that it has just run, and says what differs, if anything.
    pub fn follow(
        &mut self,
        straight: &Game,
        events: &[Event],
    ) -> Result<Option<Difference>, StartError> {
        // A compact heap shares nothing with the game's, so every object is written afresh.
        let snapshot = self.0.snapshot();
        self.0.restore(&Snapshot { entities: snapshot.entities.compact(), ..snapshot })?;
        events.iter().for_each(|event| self.0.apply(event));
        self.0.tick();
        Ok(Difference::in_state(&Difference::observe(&self.0), straight))
    }
}
