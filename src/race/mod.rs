//! Races between controllers: running them, and their results, telemetry and plots.
//!
//! The rules are the Lua scene `race`. Entries go to it in `world.data.entries`, and the order and
//! times come back in `world.data.cars`; nothing here decides who won a race.

mod championship;
mod chart;
mod entries;
mod files;
mod heat;
mod plot;
pub mod report;
mod results;
mod standings;
mod telemetry;
mod tracks;

pub use championship::{Championship, run_all, try_tracks};
pub use entries::{Entry, alone, read_entries};
pub use files::Files;
pub use heat::Heat;
pub use results::Race;
pub use standings::standings;
pub use tracks::resolve_tracks;

/// The scene that holds the rules.
pub const SCENE: &str = "race";
