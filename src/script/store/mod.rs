//! Stored data: out of Lua for a snapshot, and back in again.

mod capture;
mod frozen_cache;
mod rebuild;

pub use capture::{Capture, Flaw, plain};
pub use frozen_cache::FrozenCache;
pub use rebuild::{Rebuilt, table_from_json};
