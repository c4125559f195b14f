//! Packing a game into one file: a zip, or this program with that zip on its end.

use crate::error::Error;
use crate::files::{AtomicFile, writing};
use crate::source::LEVELS;
use crate::watch::{
    Contents, Format, KEPT_FILE, LinkGuard, MANIFEST, MOST_BYTES, MOST_FILES, Root, follow_maps,
    is_ignored,
};
use std::fs::{self, File};
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use zip::write::{SimpleFileOptions, ZipWriter};

/// The zip's comment, which is its last bytes. A program that ends in them plays that game.
const MARK: &str = "A Carom game, version 1";
/// Files at the root that go with a game, by the starts of their names.
const NOTICES: [&str; 5] = ["readme", "license", "licence", "copying", "credits"];

/// This program's own path, if it has a game on its end.
pub fn own_game() -> Option<PathBuf> {
    let path = std::env::current_exe().ok()?;
    let (mut file, mut end) = (File::open(&path).ok()?, [0; MARK.len()]);
    file.seek(SeekFrom::End(-(MARK.len() as i64))).ok()?;
    file.read_exact(&mut end).ok()?;
    (end == MARK.as_bytes()).then_some(path)
}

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

fn reading<T>(path: &Path, result: io::Result<T>) -> Result<T, Error> {
    result.map_err(|error| format!("cannot read {}: {error}", path.display()).into())
}

/// Writes `contents` to `out` as a zip, after a copy of `program` if there is one. The same
/// contents always give the same bytes. Returns how many those are.
pub fn write(contents: &Contents, program: Option<&Path>, out: &Path) -> Result<usize, Error> {
    let start = program.map(|program| reading(program, fs::read(program))).transpose()?;
    let write = || {
        let bytes = zip_after(start.unwrap_or_default(), contents)?;
        let mut file = AtomicFile::create(out)?;
        file.write_all(&bytes)?;
        if program.is_some() {
            file.make_executable()?;
        }
        file.commit().map(|()| bytes.len())
    };
    writing(out, write())
}

fn zip_after(start: Vec<u8>, contents: &Contents) -> io::Result<Vec<u8>> {
    let mut bytes = Cursor::new(start);
    bytes.seek(SeekFrom::End(0))?;
    let mut zip = ZipWriter::new(bytes);
    for (path, bytes) in contents {
        zip.start_file(path, SimpleFileOptions::DEFAULT)?;
        zip.write_all(bytes)?;
    }
    zip.set_comment(MARK)?;
    Ok(zip.finish()?.into_inner())
}
