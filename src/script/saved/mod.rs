//! The scripts' part of a snapshot: plain data that any Lua state can be restored from.

mod code;
mod difference;
mod entities;
mod maps;
mod objects;
mod timers;

pub use code::{SavedCode, SavedScript};
pub use entities::{SavedAttachment, SavedBinding, SavedEntities, SavedEntity};
pub use maps::SavedMap;
pub use objects::read_ahead;
pub use timers::{SavedTimer, SavedTimers};
