//! Keeping a mod's symbolic links from reaching the user's other files.

use super::Error;
use std::fs;
use std::path::{Path, PathBuf};

/// A link in one of some folders may lead anywhere in those folders, and nowhere else.
#[derive(Clone, Debug, Default)]
pub struct LinkGuard {
    /// Their real paths.
    folders: Vec<PathBuf>,
}

impl LinkGuard {
    /// This guard, with more folders.
    pub fn with<'a>(mut self, folders: impl IntoIterator<Item = &'a Path>) -> Self {
        self.folders.extend(folders.into_iter().filter_map(real_path));
        self
    }

    /// Refuses a path that leaves the folders by a link in one of them. A path that was never in
    /// them is the user's own choice, and one that leads nowhere gives nothing away.
    pub fn check(&self, path: &Path) -> Result<(), Error> {
        if self.holds(path) == Some(true) {
            return Ok(());
        }
        let leads_out = |link: &&Path| {
            let is_in_a_folder = link.parent().and_then(|parent| self.holds(parent)) == Some(true);
            is_in_a_folder && link.is_symlink() && self.holds(link) == Some(false)
        };
        let why = "this link leads outside the mods given, so it is refused; put a copy in its \
                   place, or to play, give the folder that it leads into as another --mod";
        path.ancestors().find(leads_out).map_or(Ok(()), |link| Err(Error::at(link, why)))
    }

    /// Whether `path` is really in one of the folders. `None` if it does not exist.
    fn holds(&self, path: &Path) -> Option<bool> {
        let real = real_path(path)?;
        Some(self.folders.iter().any(|folder| real.starts_with(folder)))
    }
}

/// An empty path is the working folder.
fn real_path(path: &Path) -> Option<PathBuf> {
    fs::canonicalize(Path::new(".").join(path)).ok()
}
