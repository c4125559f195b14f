//! Script folders as source texts, and news of what was saved in them.

mod archive;
mod built_in;
pub mod dropped;
#[cfg_attr(not(feature = "watcher"), path = "no_events.rs")]
mod events;
mod file;
mod kept;
mod layers;
mod link_guard;
mod map_files;
mod root;
mod scan;
mod strays;
#[cfg(test)]
mod tests;
mod watcher;

pub use archive::{Contents, MOST_BYTES, MOST_FILES};
pub use built_in::BUILT_IN;
pub use file::{Format, is_ignored};
pub use kept::{IN_A_MOD as KEPT_FILE, keep_values};
pub use layers::{FileRole, Layers};
pub use link_guard::LinkGuard;
pub use map_files::follow as follow_maps;
pub use root::{MANIFEST, Root};
pub use watcher::Watcher;

use crate::text::printable;
use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

/// Called from another thread to say that there is something to collect.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// A file or folder that cannot be used: its place, then the cause.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}", printable(.0))]
pub struct Error(String);

impl Error {
    fn at(path: &Path, cause: impl Display) -> Self {
        Self(format!("{}: {cause}", path.display()))
    }
}
