//! Which of a folder's files belong to its game.

use super::reading;
use crate::error::Error;
use crate::source::LEVELS;
use crate::watch::{
    Contents, Format, KEPT_FILE, LinkGuard, MANIFEST, MOST_BYTES, MOST_FILES, Root, follow_maps,
    is_ignored,
};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Files at the root that go with a game, by the starts of their names.
const NOTICES: [&str; 5] = ["readme", "license", "licence", "copying", "credits"];

/// The files of `root` that belong to its game. Screenshots, recordings and the like stay behind.
pub fn gather(root: &Root) -> Result<Contents, Error> {
    if let Some(contents) = root.zipped() {
        return Ok(contents.clone());
    }
    let links = LinkGuard::default().with([root.path()]);
    let mut gathering = Gathering { links, ..Gathering::default() };
    let folders: Vec<&str> = Format::folders().map(|(name, _)| name).collect();
    for name in names_in(root.path())? {
        let location = root.path().join(&name);
        let is_notice = NOTICES.iter().any(|start| name.to_lowercase().starts_with(start));
        if folders.contains(&name.as_str()) || name == MANIFEST || name == KEPT_FILE || is_notice {
            gathering.add(&location, name)?;
        }
    }
    let mut outcome = Ok(());
    follow_maps(gathering.contents.keys().cloned().collect(), |link, format| {
        let location = root.path().join(&link.written);
        if outcome.is_ok() && !gathering.contents.contains_key(&link.written) && location.is_file()
        {
            outcome = gathering.add(&location, link.written.clone());
        }
        gathering.contents.get(&link.written).map(|bytes| Arc::new(format.decode(bytes)))
    });
    gathering.contents.retain(|path, _| !is_set_aside(path));
    outcome.map(|()| gathering.contents)
}

/// Whether it is a level or a circuit that the editor has put beside another, as `yard_unsaved2.lua`.
fn is_set_aside(path: &str) -> bool {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    let is_edited = path.split_once('/').is_some_and(|(top, _)| top == LEVELS || top == "tracks");
    is_edited && stem.trim_end_matches(|c: char| c.is_ascii_digit()).ends_with("_unsaved")
}

#[derive(Default)]
struct Gathering {
    links: LinkGuard,
    contents: Contents,
    bytes: u64,
    /// The real paths of the folders that are being read, since a link can lead back to one.
    inside: Vec<PathBuf>,
}

impl Gathering {
    /// Adds the file or the folder at `location`, as `path`. Links are followed inside the game.
    fn add(&mut self, location: &Path, path: String) -> Result<(), Error> {
        self.links.check(location)?;
        let metadata = reading(location, fs::metadata(location))?;
        if metadata.is_file() {
            self.bytes += metadata.len();
            if self.bytes > MOST_BYTES || self.contents.len() == MOST_FILES {
                let (file, mib) = (location.display(), MOST_BYTES >> 20);
                return Err(format!(
                    "{file}: a zip has a limit of {mib} MiB and {MOST_FILES} files"
                )
                .into());
            }
            self.contents.insert(path, reading(location, fs::read(location))?);
        } else if metadata.is_dir() {
            let real = reading(location, fs::canonicalize(location))?;
            if !self.inside.contains(&real) {
                self.inside.push(real);
                for name in names_in(location)? {
                    self.add(&location.join(&name), format!("{path}/{name}"))?;
                }
                self.inside.pop();
            }
        }
        Ok(())
    }
}

fn names_in(folder: &Path) -> Result<Vec<String>, Error> {
    let entries =
        reading(folder, fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>))?;
    let names = entries.iter().map(|entry| entry.file_name().to_string_lossy().into_owned());
    Ok(names.filter(|name| !is_ignored(name)).collect())
}
