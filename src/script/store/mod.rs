//! Stored data: out of Lua for a snapshot, and back in again.

mod capture;
mod definitions;
mod flaw;
mod frozen_cache;
mod rebuild;
mod scan;
mod walk;

pub use capture::Capture;
pub use definitions::{Definitions, is_weak};
pub use flaw::{Allowed, Flaw, flaw_in};
pub use frozen_cache::FrozenCache;
pub use rebuild::{Rebuilt, from_json, table_from_json};
pub use scan::{ROUND, Scan, Turn};
pub use walk::plain;
