//! One scan of the folders: what the folders hold now, and where a change to that would show.

use super::Error;
use super::file::{Fingerprint, Format, is_ignored};
use super::link_guard::LinkGuard;
use super::map_files;
use crate::source::{Content, ScriptKind, own_path};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, Metadata};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Folders inside one another, under `lib/` and the like.
const DEEPEST_FOLDER: usize = 8;

/// A file as it was read.
#[derive(Clone, Debug)]
pub struct FoundFile {
    pub location: PathBuf,
    pub format: Format,
    pub content: Arc<Content>,
    pub fingerprint: Option<Fingerprint>,
}

impl PartialEq for FoundFile {
    fn eq(&self, other: &Self) -> bool {
        (&self.location, &self.content) == (&other.location, &other.content)
    }
}

/// Files by layer, weakest first, and by their path inside the script folders.
pub type FoundFiles = BTreeMap<(usize, String), FoundFile>;

/// Where a change would matter, by real path.
#[derive(Debug, Default)]
pub struct WatchList {
    /// Folders in which every file of a format counts.
    folders: BTreeMap<PathBuf, Format>,
    /// Single names, which need not exist yet.
    names: BTreeSet<PathBuf>,
}

impl WatchList {
    /// The folders to watch. Files are never watched themselves, since editors replace them.
    pub fn folders(&self) -> BTreeSet<&Path> {
        let parents = self.names.iter().filter_map(|name| name.parent());
        self.folders.keys().map(PathBuf::as_path).chain(parents).collect()
    }

    pub fn covers(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let counts = |format: &Format| !is_ignored(&name) && (format.fits(&name) || path.is_dir());
        self.names.contains(path)
            || self.folders.contains_key(path)
            || path.parent().and_then(|parent| self.folders.get(parent)).is_some_and(counts)
    }

    /// Notes the name `path`, and whatever it is a link to.
    fn add_name(&mut self, path: &Path) {
        let in_real_folder = || {
            let path = std::path::absolute(path).ok()?;
            Some(fs::canonicalize(path.parent()?).ok()?.join(path.file_name()?))
        };
        self.names.extend(in_real_folder());
        self.names.extend(fs::canonicalize(path));
    }
}

/// A scan in progress. It reads again only the files that may have changed since `earlier`.
pub struct Scan<'a> {
    earlier: &'a FoundFiles,
    links: LinkGuard,
    pub files: FoundFiles,
    /// The links that were not followed.
    pub refused: Vec<Error>,
    pub watch_list: WatchList,
}

impl<'a> Scan<'a> {
    pub fn after(earlier: &'a FoundFiles, links: LinkGuard) -> Self {
        let (files, refused, watch_list) = Default::default();
        Self { earlier, links, files, refused, watch_list }
    }

    /// Whether `location` may be read. If not, that is noted.
    pub fn allows(&mut self, location: &Path) -> bool {
        self.links.check(location).map_err(|refusal| self.refused.push(refusal)).is_ok()
    }

    /// Takes in a folder laid out like `scripts/`.
    pub fn add_root(&mut self, layer: usize, root: &Path) {
        self.watch_list.add_name(root);
        for (folder, format) in Format::folders() {
            let location = root.join(folder);
            self.watch_list.add_name(&location);
            self.add_folder(layer, folder, &location, format, &mut BTreeSet::new());
        }
        let own = self.files.keys().filter(|(other, _)| *other == layer);
        map_files::follow(own.map(|(_, path)| path.clone()).collect(), |link, format| {
            let key = (layer, link.path.clone());
            if !self.files.contains_key(&key) {
                self.add_file(layer, &link.path, &root.join(&link.written), format);
            }
            self.files.get(&key).map(|file| file.content.clone())
        });
    }

    /// Takes in the file at `location`, as `path`.
    pub fn add_file(&mut self, layer: usize, path: &str, location: &Path, format: Format) {
        self.watch_list.add_name(location);
        if let Some(metadata) = fs::metadata(location).ok().filter(Metadata::is_file)
            && self.allows(location)
        {
            self.read((layer, path.to_owned()), location, format, &metadata);
        }
    }

    /// If the file just taken in as `path` is a controller, takes in the `lib/` and `data/` beside
    /// its `controllers/` folder, and then those beside it, as its own.
    pub fn add_own_files(&mut self, layer: usize, path: &str, location: &Path) {
        let beside = location.parent().unwrap_or(location);
        let real = fs::canonicalize(Path::new(".").join(beside)).unwrap_or_default();
        let above = real.parent().filter(|_| real.ends_with(ScriptKind::Controller.folder()));
        // The folder above keeps the spelling that was typed, if it can.
        let typed = beside.parent().filter(|_| beside.ends_with(ScriptKind::Controller.folder()));
        let homes: Vec<&Path> = typed.or(above).into_iter().chain([beside]).collect();
        // Its links may lead anywhere in its own folder too.
        let own_links = self.links.clone().with(homes.iter().copied());
        let mods_links = std::mem::replace(&mut self.links, own_links);
        for (folder, format) in [(ScriptKind::Lib.folder(), Format::Script), ("data", Format::Data)]
        {
            // A folder of that name may be there for some other purpose, and be very large.
            let wanted = own_path(path, folder).filter(|_| self.mentions(layer, folder));
            let Some(own) = wanted else { continue };
            for home in &homes {
                let location = home.join(folder);
                self.watch_list.add_name(&location);
                self.add_folder(layer, &own, &location, format, &mut BTreeSet::new());
            }
        }
        self.links = mods_links;
    }

    /// Whether a file of `layer` names something in `folder`.
    fn mentions(&self, layer: usize, folder: &str) -> bool {
        let start = format!("{folder}/");
        let mut files = self.files.range((layer, String::new())..(layer + 1, String::new()));
        files
            .any(|(_, file)| matches!(&*file.content, Content::Text(text) if text.contains(&start)))
    }

    fn add_folder(
        &mut self,
        layer: usize,
        folder: &str,
        location: &Path,
        format: Format,
        visited: &mut BTreeSet<PathBuf>,
    ) {
        let (Ok(real), Ok(entries)) = (fs::canonicalize(location), fs::read_dir(location)) else {
            return;
        };
        if !self.allows(location) {
            return;
        }
        // A link can lead back to a folder that holds it.
        if folder.matches('/').count() > DEEPEST_FOLDER || !visited.insert(real.clone()) {
            return;
        }
        self.watch_list.folders.insert(real, format);
        let mut entries: Vec<_> = entries.flatten().collect();
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            let (name, location) = (entry.file_name(), entry.path());
            let name = name.to_string_lossy();
            let Some(metadata) = fs::metadata(&location).ok().filter(|_| !is_ignored(&name)) else {
                continue;
            };
            if metadata.is_dir() {
                self.add_folder(layer, &format!("{folder}/{name}"), &location, format, visited);
            } else if let (true, Some(name)) = (metadata.is_file(), format.normalise(&name)) {
                if entry.file_type().is_ok_and(|kind| kind.is_symlink()) {
                    if !self.allows(&location) {
                        continue;
                    }
                    self.watch_list.add_name(&location);
                }
                let path = format!("{folder}/{name}");
                self.read((layer, path), &location, format.of_file(&name), &metadata);
            }
        }
    }

    fn read(&mut self, key: (usize, String), location: &Path, format: Format, metadata: &Metadata) {
        let fingerprint = Fingerprint::of(metadata);
        let content = match self.earlier.get(&key) {
            Some(earlier) if fingerprint.is_some() && earlier.fingerprint == fingerprint => {
                earlier.content.clone()
            }
            _ => Arc::new(match format.read(location) {
                Ok(content) => content,
                Err(error) if error.kind() == ErrorKind::NotFound => return,
                Err(error) => Content::Unreadable(format!("the file cannot be read: {error}")),
            }),
        };
        self.files
            .insert(key, FoundFile { location: location.to_owned(), format, content, fingerprint });
    }
}
