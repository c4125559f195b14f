//! The state of the scripts: every object that they can reach.
//!
//! What a file makes as it loads has a name (`definitions.rs`), and comes again whenever that text is
//! loaded. What play does to it is kept apart (`changes.rs`). All other objects are copied into
//! snapshots, and only those that have been written to since the last (`mirror.rs`).

mod changes;
mod chunks;
mod convert;
mod definitions;
mod mirror;
mod plain;
mod shared;
mod successors;
mod walk;

pub use changes::{Change, Changes, FileScope, FileState};
pub use chunks::Chunks;
pub use definitions::{Definitions, LibCopy};
pub use mirror::Mirror;
pub use plain::{Allowed, from_json, from_plain, plain_data, report_data, table_from_json};
pub use shared::Shared;
pub use successors::{Successors, Target};
pub use walk::{Walk, copy_all, replace_held, step_between};
