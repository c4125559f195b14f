//! Telling one game from another, so that each has its own storage and quick-save.
//!
//! A manifest's `id` settles it. For a game with none, a record of where it is, what it is called and
//! what it holds is kept in the user's data folder, by which it is known again after a change to any
//! one of those. `docs/shipping.md` gives the rules and the format.

use crate::files::{safe_name, write_atomic};
use crate::source::{Content, Source};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

const VERSION: u32 = 1;

pub enum Identity {
    /// A game with this `id` in its manifest.
    Declared(String),
    /// One of Carom's own games, by the scene that it was started on.
    BuiltIn(String),
    Undeclared(Traits),
}

/// What a game with no `id` is known by.
#[derive(Clone, Serialize, Deserialize)]
pub struct Traits {
    /// The scene that it was started on.
    scene: String,
    /// The real path of its folder, zip, program or only file.
    place: String,
    /// Its title, or else the last part of `place`.
    name: String,
    /// A hash of each file's path and content.
    files: BTreeSet<u64>,
    /// The inode of `place`, which survives a rename.
    #[serde(default)]
    inode: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    #[serde(flatten)]
    traits: Traits,
}

impl Traits {
    pub fn new(scene: &str, place: &Path, title: Option<String>, files: &[Source]) -> Self {
        let place = fs::canonicalize(place).unwrap_or_else(|_| place.to_owned());
        let last_part = || place.file_name().unwrap_or_default().display().to_string();
        let hash = |file: &Source| {
            let bytes = match &file.content {
                Content::Text(text) | Content::Unreadable(text) => text.as_bytes(),
                Content::Bytes(bytes) => bytes,
            };
            xxh3_64_with_seed(bytes, xxh3_64(file.path.as_bytes()))
        };
        Self {
            scene: scene.to_owned(),
            name: title.unwrap_or_else(last_part),
            place: place.display().to_string(),
            files: files.iter().map(hash).collect(),
            inode: inode_of(&place),
        }
    }

    fn likeness_to(&self, known: &Self) -> Option<Likeness> {
        let same_name = self.name == known.name;
        let shared = self.files.intersection(&known.files).count();
        let same_files = 2 * shared > self.files.len().max(known.files.len());
        if self.scene != known.scene {
            None
        } else if self.inode.is_some() && self.inode == known.inode && self.place != known.place {
            Some(Likeness::Renamed)
        } else if self.place == known.place {
            // A folder is edited where it lies, but another download may take the name of a zip.
            let is_edited = Path::new(&self.place).is_dir() || self.place.ends_with(".lua");
            (is_edited || same_name || same_files).then_some(Likeness::Same)
        } else if Path::new(&known.place).exists() {
            (same_name && same_files).then_some(Likeness::Copied)
        } else if same_name && same_files {
            Some(Likeness::Moved)
        } else {
            (same_name || same_files).then_some(Likeness::MovedAndChanged)
        }
    }
}

/// How a game stands to one that has been played before, from the weakest claim to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    MovedAndChanged,
    Copied,
    Moved,
    Same,
    Renamed,
}

/// The inode's number and creation time, since a number is reused once it is free.
#[cfg(unix)]
fn inode_of(place: &Path) -> Option<String> {
    let metadata = place.metadata().ok()?;
    let made = metadata.created().ok()?.duration_since(std::time::UNIX_EPOCH).ok()?;
    Some(format!("{} {}", std::os::unix::fs::MetadataExt::ino(&metadata), made.as_nanos()))
}

#[cfg(not(unix))]
fn inode_of(_: &Path) -> Option<String> {
    None
}

impl Identity {
    /// The key that names the game's files, unless it has been played before under another path.
    pub fn first_key(&self) -> String {
        match self {
            Self::Declared(id) => format!("game-{}", safe_name(id)),
            Self::BuiltIn(scene) => format!("carom-{}", safe_name(scene)),
            Self::Undeclared(Traits { scene, place, name, .. }) => {
                let hash = xxh3_64(format!("{place}\n{name}").as_bytes());
                format!("mod-{}-{hash:016x}", safe_name(scene))
            }
        }
    }

    /// Records the game in the `data` folder, and gives the key that names its files there. A new
    /// game starts with a copy of its original's storage, or else of an older release's
    /// `scene-NAME` file.
    pub fn register(&self, data: &Path) -> io::Result<String> {
        let shared = |scene: &str| storage_path(data, &format!("scene-{}", safe_name(scene)));
        let mut key = self.first_key();
        let traits = match self {
            Self::Declared(_) => return Ok(key),
            Self::BuiltIn(scene) => {
                return start_from(&shared(scene), &storage_path(data, &key)).map(|()| key);
            }
            Self::Undeclared(traits) => traits,
        };
        let records = data.join("games");
        fs::create_dir_all(&records)?;
        let record_of = |key: &str| records.join(format!("{key}.json"));
        match closest(traits, data, &records)? {
            Some((likeness, known)) if likeness != Likeness::Copied => key = known,
            original => {
                // A game that has moved away keeps its key, which may be the one that this would get.
                while fs::read(record_of(&key)).is_ok_and(|bytes| parse(&bytes).is_some()) {
                    key.push('_');
                }
                let original = original.map(|(_, known)| storage_path(data, &known));
                let source = original.unwrap_or_else(|| shared(&traits.scene));
                start_from(&source, &storage_path(data, &key))?;
            }
        }
        let record = serde_json::to_vec(&Record { version: VERSION, traits: traits.clone() })?;
        if !fs::read(record_of(&key)).is_ok_and(|old| old == record) {
            write_atomic(&record_of(&key), &record)?;
        }
        Ok(key)
    }
}

pub fn storage_path(data: &Path, key: &str) -> PathBuf {
    data.join(format!("storage/{key}.json"))
}

/// The key of the known game that is most like this one. Of equals, it is the last to have stored
/// anything.
fn closest(traits: &Traits, data: &Path, records: &Path) -> io::Result<Option<(Likeness, String)>> {
    let candidate = |entry: fs::DirEntry| {
        let key = entry.file_name().to_str()?.strip_suffix(".json")?.to_owned();
        let likeness = traits.likeness_to(&parse(&fs::read(entry.path()).ok()?)?)?;
        let stored = storage_path(data, &key).metadata().and_then(|file| file.modified()).ok();
        Some((likeness, stored, key))
    };
    let best = fs::read_dir(records)?.flatten().filter_map(candidate).max();
    Ok(best.map(|(likeness, _, key)| (likeness, key)))
}

fn parse(bytes: &[u8]) -> Option<Traits> {
    let record: Record = serde_json::from_slice(bytes).ok()?;
    (record.version == VERSION).then_some(record.traits)
}

/// Copies `source` to `storage`, unless `storage` exists or `source` does not.
fn start_from(source: &Path, storage: &Path) -> io::Result<()> {
    if storage.exists() || !source.is_file() {
        return Ok(());
    }
    write_atomic(storage, &fs::read(source)?)
}
