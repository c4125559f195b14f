//! The scripts' part of a snapshot: plain data that any Lua state can be restored from.

mod code;
mod entities;

pub use code::{SavedCode, SavedScript};
pub use entities::{SavedAttachment, SavedEntities, SavedEntity};
