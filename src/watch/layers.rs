//! Which file, of all the folders in use, stands at each path.

use super::file::{Format, is_blank};
use super::link_guard::LinkGuard;
use super::root::Root;
use super::scan::{FoundFile, FoundFiles, Scan};
use super::{Error, built_in, kept};
use crate::limits::IN_BROWSER;
use crate::source::{Content, Param, Source, Sources};
use crate::text::printable;
use crate::track::ros;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Used when it holds `scenes/`, as it does in a checkout of the game.
const LOCAL_SCRIPTS: &str = "scripts";

/// What the command line can name by a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileRole {
    Scene,
    Controller,
    Track,
}

impl FileRole {
    fn home(self) -> (&'static str, Format) {
        match self {
            Self::Scene => ("scenes", Format::Script),
            Self::Controller => ("controllers", Format::Script),
            Self::Track => ("tracks", Format::Track),
        }
    }
}

/// The files of a game, in layers: the built-in ones, `./scripts`, each mod in the order given,
/// then files named by path. A later layer replaces a file by having its path.
#[derive(Clone, Debug)]
pub struct Layers {
    base: Sources,
    /// `./scripts` if it is in use, then the mods.
    folders: Vec<Root>,
    first_mod: usize,
    /// Whether kept values are in the working folder, as they are when no mod was named.
    keeps_locally: bool,
    mounts: Vec<Mount>,
    files: FoundFiles,
    /// The links that were not followed when the layers last changed.
    refused: Vec<Error>,
    sources: Sources,
    /// Where the lap starts, for a track that is named as a ROS map.
    pub map_start: ros::Start,
}

/// A file from anywhere on the disk, given a path inside the script folders.
#[derive(Clone, Debug)]
struct Mount {
    path: String,
    location: PathBuf,
    format: Format,
}

impl Layers {
    /// The layers of a game with these `--mod` folders.
    pub fn open(mods: &[PathBuf]) -> Result<Self, Error> {
        let local = Path::new(LOCAL_SCRIPTS);
        let is_a_mod = mods.iter().any(|folder| same_file(folder, local));
        let local = (local.join("scenes").is_dir() && !is_a_mod).then(|| local.to_owned());
        Self::layered(built_in::sources(), local, mods)
    }

    /// The files that the binary carries, and no others.
    pub fn built_in() -> Self {
        Self::bare(built_in::sources())
    }

    /// `mods` laid over `base`, which takes the place of all that is built in.
    pub fn over(base: Sources, mods: &[PathBuf]) -> Result<Self, Error> {
        Self::layered(base, None, mods)
    }

    fn bare(base: Sources) -> Self {
        let (folders, mounts, files, refused, map_start) = Default::default();
        Self {
            sources: base.clone(),
            base,
            folders,
            first_mod: 0,
            keeps_locally: true,
            mounts,
            files,
            refused,
            map_start,
        }
    }

    fn layered(base: Sources, local: Option<PathBuf>, mods: &[PathBuf]) -> Result<Self, Error> {
        let mut layers = Self::bare(base);
        layers.folders.extend(local.as_deref().map(Root::folder));
        layers.first_mod = layers.folders.len();
        layers.keeps_locally = mods.is_empty();
        for path in mods {
            layers.folders.retain(|earlier| !same_file(earlier.path(), path));
            layers.folders.push(Root::open(path)?);
        }
        layers.read_folders();
        Ok(layers)
    }

    /// Lays a game under all the mods, so that they can change it. No file may have been named by
    /// its path yet.
    pub fn add_game(&mut self, game: Root) {
        self.add_under_mods(game);
        self.keeps_locally = self.mods().is_empty();
    }

    /// If `file` is in a folder called `home`, brings in the rest of that mod, and says so.
    pub fn add_mod_around(&mut self, file: &Path, home: &str) -> bool {
        let Some(given) = file.parent().filter(|_| file.is_file()) else { return false };
        let given = Path::new(".").join(given);
        let real = fs::canonicalize(&given).unwrap_or_default();
        let Some(home) = [given, real].into_iter().find(|folder| folder.ends_with(home)) else {
            return false;
        };
        let folder = home.parent().unwrap_or(&home);
        let folder = folder.strip_prefix(".").ok().filter(|rest| *rest != "").unwrap_or(folder);
        self.add_under_mods(Root::folder(folder));
        true
    }

    fn add_under_mods(&mut self, root: Root) {
        if !self.folders.iter().any(|other| same_file(other.path(), root.path())) {
            self.folders.insert(self.first_mod, root);
            self.files.clear();
            self.read_folders();
        }
    }

    fn read_folders(&mut self) {
        let Scan { files, refused, .. } = self.scan(&self.files);
        self.refused = refused;
        self.adopt(files);
    }

    /// What keeps the links in these folders from leading out of them.
    pub fn links(&self) -> LinkGuard {
        LinkGuard::default().with(self.folders.iter().map(Root::path))
    }

    /// Names a link that leads out of the folders, if there is one. It has not been followed. Ask
    /// once all the layers are there, since a mod may link to a game that is added later.
    pub fn check_links(&self) -> Result<(), Error> {
        self.refused.first().cloned().map_or(Ok(()), Err)
    }

    pub fn sources(&self) -> Sources {
        self.sources.clone()
    }

    /// The name by which a game knows `argument`, which is a name already or the path of a file.
    /// Such a file becomes a layer, and is watched with the others.
    pub fn resolve(&mut self, role: FileRole, argument: &str) -> Result<String, Error> {
        let (folder, format) = role.home();
        let path_of = |name: &str| format!("{folder}/{name}.{}", format.extensions()[0]);
        let location = Path::new(argument);
        // A browser cannot name a ROS map, so its build leaves out the code that reads one.
        let is_map = !IN_BROWSER && role == FileRole::Track && ros::is_map(location);
        let like_a_path =
            is_map || format.fits(argument) || argument.contains(std::path::is_separator);
        let known = self.sources.get(&path_of(argument)).is_some()
            || (role == FileRole::Scene && self.sources.scene(argument).is_some());
        if known || !(like_a_path || location.is_file()) {
            return Ok(argument.to_owned());
        }
        self.links().check(location)?;
        let content = match is_map {
            true => Content::Text(
                ros::read(location, self.map_start).map_err(|why| Error::at(location, why))?,
            ),
            false => read_named(location, format)?,
        };
        let stem = location.file_stem().unwrap_or_default().to_string_lossy();
        let mut name = stem.to_string();
        // A scene keeps its name, by which rules join it. Of the others, several may be in use
        // together, so none may hide another.
        for number in 2.. {
            match self.winner(&path_of(&name)) {
                Some(winner) if same_file(winner, location) => return Ok(name),
                _ if role == FileRole::Scene || self.sources.get(&path_of(&name)).is_none() => {
                    break;
                }
                _ => name = format!("{stem}-{number}"),
            }
        }
        if is_map {
            // The circuit that has been made of it is no file, and so is not watched.
            self.base.stack(Source { content, ..Source::new(&path_of(&name), argument, "") });
            self.adopt(self.files.clone());
            return Ok(name);
        }
        self.mount(Mount { path: path_of(&name), location: location.to_owned(), format }, content);
        if role == FileRole::Controller {
            self.read_folders();
            self.check_links()?;
        }
        Ok(name)
    }

    fn mount(&mut self, mount: Mount, content: Content) {
        let Mount { path, location, format } = mount.clone();
        let found = FoundFile { location, format, content: Arc::new(content), fingerprint: None };
        self.sources.stack(source_of(&path, &found));
        self.files.insert((self.folders.len() + self.mounts.len(), path), found);
        self.mounts.push(mount);
    }

    /// Where on the disk the file at `path` comes from.
    fn winner(&self, path: &str) -> Option<&Path> {
        let (_, found) = self.files.iter().rev().find(|((_, other), _)| other == path)?;
        Some(&found.location)
    }

    /// The places that are searched, strongest first.
    pub fn places(&self) -> Vec<String> {
        let folders = self.folders.iter().rev().map(|root| root.path().display().to_string());
        folders.chain([built_in::BUILT_IN.to_owned()]).collect()
    }

    /// One line that names the folders in use, and any file of kept values.
    pub fn describe(&self) -> String {
        let mut places = self.places();
        for (layer, place) in (0..self.folders.len()).rev().zip(&mut places) {
            if !self.files.keys().any(|(other, _)| *other == layer) {
                place.push_str(" (which has no scripts in fields/, scenes/ or the like)");
            }
        }
        let mut line = format!("scripts: {}", places.join(", then "));
        for file in self.kept_files().filter(|file| file.is_file()) {
            line.push_str(&format!("; kept values: {}", file.display()));
        }
        printable(&line).into_owned()
    }

    /// The files of the strongest folder, in order, even those that are empty and so replace nothing.
    pub fn top_mod_files(&self) -> Vec<Source> {
        self.folders.last().map(|root| self.files_of(root)).unwrap_or_default()
    }

    /// The same, of any of the folders.
    pub fn files_of(&self, root: &Root) -> Vec<Source> {
        let wanted = self.folders.iter().position(|other| same_file(other.path(), root.path()));
        let own = self.files.iter().filter(|((layer, _), _)| Some(*layer) == wanted);
        own.map(|((_, path), found)| source_of(path, found)).collect()
    }

    /// `./scripts` if it is in use, then the mods.
    pub fn folders(&self) -> &[Root] {
        &self.folders
    }

    /// The values kept from the tuning panel, weakest first.
    pub fn kept_values(&self) -> Result<Vec<(String, Param)>, Error> {
        let links = self.links();
        self.kept_files().try_for_each(|file| links.check(&file))?;
        let of_mods = self
            .mods()
            .iter()
            .flat_map(|root| [root.packed_values(), kept::read(&root.kept_file())]);
        let all =
            of_mods.chain(self.keeps_locally.then(|| kept::read(kept::WITHOUT_A_MOD.as_ref())));
        Ok(all.collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// Where the tuning panel keeps values: in the strongest mod, or else the working folder.
    pub fn kept_file(&self) -> PathBuf {
        self.kept_files().last().unwrap_or_default()
    }

    /// Weakest first. They need not exist.
    fn kept_files(&self) -> impl Iterator<Item = PathBuf> {
        let local = self.keeps_locally.then(|| kept::WITHOUT_A_MOD.into());
        self.mods().iter().map(Root::kept_file).chain(local)
    }

    pub fn mods(&self) -> &[Root] {
        &self.folders[self.first_mod..]
    }

    /// The mods, weakest first, with `./scripts` if it is not just what is built in.
    pub fn mod_names(&self) -> Vec<String> {
        let differs = |path, found: &FoundFile| {
            self.base.get(path).is_none_or(|own| own.content != *found.content)
        };
        let counts = |layer: usize| {
            let mut files = self.files.iter().filter(|((other, _), _)| *other == layer);
            layer >= self.first_mod || files.any(|((_, path), found)| differs(path, found))
        };
        let named = self.folders.iter().enumerate().filter(|(layer, _)| counts(*layer));
        named.map(|(_, root)| root.path().display().to_string()).collect()
    }

    pub(super) fn files(&self) -> &FoundFiles {
        &self.files
    }

    /// Looks at the disk as it is now.
    pub(super) fn scan<'a>(&self, earlier: &'a FoundFiles) -> Scan<'a> {
        let mut scan = Scan::after(earlier, self.links());
        for (layer, root) in self.folders.iter().enumerate() {
            root.add_to(&mut scan, layer);
        }
        for (layer, mount) in (self.folders.len()..).zip(&self.mounts) {
            scan.add_file(layer, &mount.path, &mount.location, mount.format);
            // One that is gone, or was a pipe, stays as it was: the player asked for it by name.
            let key = (layer, mount.path.clone());
            if let Some(last) = self.files.get(&key) {
                scan.files.entry(key).or_insert_with(|| last.clone());
            }
            scan.add_own_files(layer, &mount.path, &mount.location);
        }
        scan
    }

    pub(super) fn adopt(&mut self, files: FoundFiles) {
        let mut stacked = self.base.clone();
        for ((_, path), found) in &files {
            // An empty file never replaces working code.
            if !is_blank(&found.content) || stacked.get(path).is_none() {
                stacked.stack(source_of(path, found));
            }
        }
        // Files that are as they were keep their allocations, which snapshots share.
        self.sources.changes_to(&stacked).iter().for_each(|change| self.sources.apply(change));
        self.files = files;
    }
}

fn source_of(path: &str, found: &FoundFile) -> Source {
    let origin = found.location.display().to_string();
    Source { path: path.to_owned(), origin, content: (*found.content).clone(), below: None }
}

/// Reads a file that the command line names. An unreadable or empty one is an error.
fn read_named(location: &Path, format: Format) -> Result<Content, Error> {
    match format.read(location) {
        Err(error) => Err(Error::at(location, format!("the file cannot be read: {error}"))),
        Ok(Content::Unreadable(why)) => Err(Error::at(location, why)),
        Ok(content) if is_blank(&content) => Err(Error::at(location, "the file is empty")),
        Ok(content) => Ok(content),
    }
}

fn same_file(a: &Path, b: &Path) -> bool {
    matches!((fs::canonicalize(a), fs::canonicalize(b)), (Ok(a), Ok(b)) if a == b)
}
