//! Script folders as source texts, and news of what was saved in them.

mod built_in;
mod events;
mod file;
mod kept;
mod layers;
mod scan;
mod strays;
#[cfg(test)]
mod tests;
mod watcher;

pub use built_in::BUILT_IN;
pub use kept::keep_values;
pub use layers::{FileRole, Layers};
pub use strays::strays;
pub use watcher::Watcher;

use crate::text::printable;
use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

/// Called from another thread to say that there is something to collect.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// A file or folder that cannot be used: its place, then the cause.
#[derive(Debug, thiserror::Error)]
#[error("{}", printable(.0))]
pub struct Error(String);

impl Error {
    fn at(path: &Path, cause: impl Display) -> Self {
        Self(format!("{}: {cause}", path.display()))
    }
}
