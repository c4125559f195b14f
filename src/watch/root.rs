//! Where one layer's files are: in a folder, or in a zip.

use super::archive::{self, Contents};
use super::file::Format;
use super::scan::{FoundFile, Scan};
use super::{Error, kept, map_files, strays};
use crate::source::{Content, Param, Source};
use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The file at a mod's root that makes it a game.
pub const MANIFEST: &str = "mod.lua";

#[derive(Clone, Debug)]
pub struct Root {
    path: PathBuf,
    zip: Option<Arc<Zip>>,
}

/// A zip is read once, and not watched.
#[derive(Debug)]
struct Zip {
    contents: Contents,
    /// Those of its files that a game uses, by path.
    found: BTreeMap<String, FoundFile>,
}

impl Root {
    pub fn open(path: &Path) -> Result<Self, Error> {
        if path.is_file() {
            let contents = archive::read(path)?;
            let found = contents.iter().filter_map(|(name, bytes)| found_in_zip(path, name, bytes));
            let mut found: BTreeMap<_, _> = found.collect();
            map_files::follow(found.keys().cloned().collect(), |link, format| {
                if !found.contains_key(&link.path) {
                    let file = unzipped(path, &link.written, contents.get(&link.written)?, format);
                    found.insert(link.path.clone(), file);
                }
                found.get(&link.path).map(|file| file.content.clone())
            });
            let zip = Zip { found, contents };
            return Ok(Self { path: path.to_owned(), zip: Some(Arc::new(zip)) });
        }
        let unusable = |error| Error::at(path, format!("not a usable mod folder: {error}"));
        fs::read_dir(path).map_err(unusable)?;
        Ok(Self::folder(path))
    }

    pub(super) fn folder(path: &Path) -> Self {
        Self { path: path.to_owned(), zip: None }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// All its files, if it is a zip.
    pub fn zipped(&self) -> Option<&Contents> {
        self.zip.as_ref().map(|zip| &zip.contents)
    }

    pub fn manifest(&self) -> Option<Source> {
        let origin = self.path.join(MANIFEST).display().to_string();
        Some(Source { content: self.read_text(MANIFEST)?, ..Source::new(MANIFEST, &origin, "") })
    }

    /// The path of each file that lies where the game will not look, and what to do about it.
    pub fn strays(&self) -> Vec<(String, String)> {
        let zipped = self.zipped().map(|contents| contents.keys().cloned().collect());
        let mut paths = zipped.unwrap_or_else(|| strays::paths_in(&self.path));
        paths.retain(|path| path != MANIFEST);
        strays::among(paths)
    }

    /// Where the tuning panel keeps values: in a folder, or beside a zip.
    pub(super) fn kept_file(&self) -> PathBuf {
        match self.zip {
            Some(_) => self.path.with_extension(kept::IN_A_MOD),
            None => self.path.join(kept::IN_A_MOD),
        }
    }

    /// The kept values that were packed with it.
    pub(super) fn packed_values(&self) -> Result<Vec<(String, Param)>, Error> {
        match self.zip.as_ref().and_then(|_| self.read_text(kept::IN_A_MOD)) {
            Some(content) => kept::values_in(&self.path.join(kept::IN_A_MOD), content),
            None => Ok(Vec::new()),
        }
    }

    pub(super) fn add_to(&self, scan: &mut Scan, layer: usize) {
        let Some(zip) = &self.zip else {
            // These two are read outside the scan, which only checks that they are not links out of
            // the mod.
            for name in [MANIFEST, kept::IN_A_MOD] {
                scan.allows(&self.path.join(name));
            }
            return scan.add_root(layer, &self.path);
        };
        scan.files
            .extend(zip.found.iter().map(|(path, file)| ((layer, path.clone()), file.clone())));
    }

    fn read_text(&self, name: &str) -> Option<Content> {
        if let Some(contents) = self.zipped() {
            return contents.get(name).map(|bytes| Format::Script.decode(bytes));
        }
        match Format::Script.read(&self.path.join(name)) {
            Ok(content) => Some(content),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => Some(Content::Unreadable(format!("the file cannot be read: {error}"))),
        }
    }
}

fn found_in_zip(zip: &Path, name: &str, bytes: &[u8]) -> Option<(String, FoundFile)> {
    let (top, _) = name.split_once('/')?;
    let (_, format) = Format::folders().find(|(folder, _)| *folder == top)?;
    Some((format.normalise(name)?, unzipped(zip, name, bytes, format.of_file(name))))
}

fn unzipped(zip: &Path, name: &str, bytes: &[u8], format: Format) -> FoundFile {
    let content = Arc::new(format.decode(bytes));
    FoundFile { location: zip.join(name), format, content, fingerprint: None }
}
