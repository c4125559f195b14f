//! Recordings and history: both are snapshots, and the events that lead from one to the next.
//!
//! Time here is counted in *steps*, one for each tick run. Unlike a game's own count of ticks,
//! steps go on rising through a restart or a load. `docs/recordings.md` gives the file format.

mod difference;
mod event_log;
#[cfg(test)]
pub mod fixture;
mod format;
mod history;
mod keyframes;
mod parts;
mod pieces;
mod playback;
mod recorder;
mod recording;
mod save;
#[cfg(test)]
mod tests;
mod variant;
mod writer;

pub use difference::Difference;
pub use event_log::RecordedPlay;
pub use history::{History, Mark, MarkKind};
pub use parts::Ending;
pub use playback::{Findings, Playback};
pub use recorder::Recorder;
pub use recording::Recording;
pub use save::{save, save_bytes};
pub use variant::Variant;

use crate::text::{printable, shorten};
use std::fmt::Display;
use std::path::Path;

/// A recording that cannot be read or written: its place, then the cause.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Error {
    fn new(message: impl Display) -> Self {
        // The cause may quote the file, which can hold anything.
        const LONGEST_MESSAGE: usize = 2000;
        Self(printable(&shorten(&message.to_string(), LONGEST_MESSAGE)).into_owned())
    }

    fn at(path: &Path, cause: impl Display) -> Self {
        Self::new(format_args!("{}: {cause}", path.display()))
    }
}
