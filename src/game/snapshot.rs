//! A game at one moment, and its hash.

use super::{Game, StartError};
use crate::physics::Stepper;
use crate::script::Host;

pub use crate::script::Saved as Snapshot;

impl Game {
    /// All that outlives a tick. Restoring it and running on gives the same bits as running on now.
    pub fn snapshot(&self) -> Snapshot {
        self.host.save()
    }

    /// Goes to the moment of `snapshot`, with its code. On an error the game is as it was.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), StartError> {
        self.host.restore(snapshot).map_err(StartError)?;
        self.renew_if_worn();
        Ok(())
    }

    /// A second game, with a Lua state of its own.
    pub fn from_snapshot(snapshot: &Snapshot) -> Result<Self, StartError> {
        let host = Host::new(snapshot.sources().clone(), snapshot.recipe().clone());
        let host = host.and_then(|host| host.restore(snapshot).map(|()| host));
        Ok(Self { host: host.map_err(StartError)?, stepper: Stepper::default() })
    }

    /// Moves the game into a new Lua state, once the old one holds too much dead code.
    pub(super) fn renew_if_worn(&mut self) {
        if self.host.is_worn()
            && let Ok(fresh) = Self::from_snapshot(&self.snapshot())
        {
            fresh.host.succeed(&self.host);
            self.host = fresh.host;
        }
    }

    /// The hash of a snapshot taken now.
    pub fn hash(&self) -> u64 {
        self.snapshot().hash()
    }
}
