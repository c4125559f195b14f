//! The files that a game is made of, as values: nothing here touches the disk.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use unicode_normalization::UnicodeNormalization;

/// What a script is for, which is given by its folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ScriptKind {
    Scene,
    Rule,
    Field,
    Controller,
    Vehicle,
    Pad,
    Response,
    Task,
    Lib,
}

impl ScriptKind {
    pub const ALL: [Self; 9] = [
        Self::Scene,
        Self::Rule,
        Self::Field,
        Self::Controller,
        Self::Vehicle,
        Self::Pad,
        Self::Response,
        Self::Task,
        Self::Lib,
    ];

    /// What one such script is called in a message.
    pub fn noun(self) -> &'static str {
        self.folder().trim_end_matches('s')
    }

    pub fn folder(self) -> &'static str {
        match self {
            Self::Scene => "scenes",
            Self::Rule => "rules",
            Self::Field => "fields",
            Self::Controller => "controllers",
            Self::Vehicle => "vehicles",
            Self::Pad => "pads",
            Self::Response => "responses",
            Self::Task => "tasks",
            Self::Lib => "lib",
        }
    }

    /// The path of the script called `name`.
    pub fn path(self, name: &str) -> String {
        format!("{}/{name}.lua", self.folder())
    }

    /// The kind and the name of the script at `path`, if it is one.
    pub fn split(path: &str) -> Option<(Self, &str)> {
        let (folder, name) = path.strip_suffix(".lua")?.split_once('/')?;
        Some((Self::ALL.into_iter().find(|kind| kind.folder() == folder)?, name))
    }
}

/// The folder of level files.
pub const LEVELS: &str = "levels";

pub fn level_path(name: &str) -> String {
    format!("{LEVELS}/{name}.lua")
}

/// The name of the level at `path`, if it is one.
pub fn level_name(path: &str) -> Option<&str> {
    path.strip_prefix(LEVELS)?.strip_prefix('/')?.strip_suffix(".lua")
}

/// What is in a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Content {
    /// A script or a track, already through [`crate::text::decode`].
    Text(String),
    /// A picture, a sound or a font.
    Bytes(Arc<[u8]>),
    /// Why the file could not be read: it is too large, say.
    Unreadable(String),
}

/// One file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// Its place inside the script folders, such as `fields/gravity.lua`.
    pub path: String,
    /// Where it was found, for messages, and to tell a mod's file from a built-in one.
    pub origin: String,
    pub content: Content,
    /// The file of the same path that this one replaces.
    pub below: Option<Arc<Source>>,
}

impl Source {
    /// The first of `layers`, with the others below it.
    pub fn stacked<'a>(layers: impl Iterator<Item = &'a Self>) -> Option<Arc<Self>> {
        let stack = |below, layer: &Self| Some(Arc::new(Self { below, ..layer.clone() }));
        layers.collect::<Vec<_>>().into_iter().rev().fold(None, stack)
    }

    /// A text file that replaces none.
    pub fn new(path: &str, origin: &str, text: &str) -> Self {
        let content = Content::Text(text.to_owned());
        Self { path: path.to_owned(), origin: origin.to_owned(), content, below: None }
    }

    /// The text, or why there is none.
    pub fn text(&self) -> Result<&str, &str> {
        match &self.content {
            Content::Text(text) => Ok(text),
            Content::Bytes(_) => Err("this is not a text file"),
            Content::Unreadable(why) => Err(why),
        }
    }

    /// This file, then those it replaces.
    pub fn layers(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |source| source.below.as_deref())
    }
}

/// The `origin` of the file at `path`, as it may be shared: an absolute one is cut down to the name
/// of its mod's folder and `path`, or to the file's own name if it is in no mod.
pub fn portable_origin(origin: &str, path: &str) -> String {
    let (place, path) = (Path::new(origin), Path::new(path));
    if !place.has_root() {
        return origin.to_owned();
    }
    let kept = if place.ends_with(path) { path.iter().count() + 1 } else { 1 };
    let names = place.ancestors().take(kept).filter_map(Path::file_name);
    let mut names: Vec<_> = names.map(|name| name.to_string_lossy()).collect();
    names.reverse();
    names.join("/")
}

/// A file's new state.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub path: String,
    /// `None` if no folder holds it any more.
    pub source: Option<Arc<Source>>,
}

/// Every file that a game can use, by path. Cloning is cheap.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sources(Arc<BTreeMap<String, Arc<Source>>>);

impl Sources {
    /// Also tries the other Unicode normal forms of `path`, since macOS decomposes accents in
    /// names.
    pub fn get(&self, path: &str) -> Option<&Arc<Source>> {
        let exact = self.0.get(path);
        if exact.is_some() || path.is_ascii() {
            return exact;
        }
        [path.nfc().collect(), path.nfd().collect()]
            .iter()
            .find_map(|same: &String| self.0.get(same))
    }

    /// The top file at each path, in order of path.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<Source>> {
        self.0.values()
    }

    /// The names in `folder`, without their endings: `gravity` for `fields/gravity.lua`.
    pub fn names<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.keys().filter_map(move |path| {
            Some(path.strip_prefix(folder)?.strip_prefix('/')?.rsplit_once('.')?.0)
        })
    }

    /// The file that plays as the scene `name`: the scene's own, or else a level.
    pub fn scene(&self, name: &str) -> Option<&Arc<Source>> {
        self.get(&ScriptKind::Scene.path(name)).or_else(|| self.get(&level_path(name)))
    }

    /// Each name that [`Self::scene`] knows, once.
    pub fn scene_names(&self) -> impl Iterator<Item = &str> {
        let is_alone = |name: &&str| self.get(&ScriptKind::Scene.path(name)).is_none();
        self.names(ScriptKind::Scene.folder()).chain(self.names(LEVELS).filter(is_alone))
    }

    /// Lays `source` over any file of the same path.
    pub fn stack(&mut self, mut source: Source) {
        let files = Arc::make_mut(&mut self.0);
        source.below = files.remove(&source.path);
        files.insert(source.path.clone(), Arc::new(source));
    }

    pub fn apply(&mut self, change: &Change) {
        let files = Arc::make_mut(&mut self.0);
        match &change.source {
            Some(source) => files.insert(change.path.clone(), source.clone()),
            None => files.remove(&change.path),
        };
    }

    /// What turns these files into `newer`.
    pub fn changes_to(&self, newer: &Self) -> Vec<Change> {
        let gone = self.0.keys().filter(|path| !newer.0.contains_key(*path));
        let saved = newer.0.iter().filter(|(path, source)| self.0.get(*path) != Some(source));
        gone.chain(saved.map(|(path, _)| path))
            .map(|path| Change { path: path.clone(), source: newer.get(path).cloned() })
            .collect()
    }
}

impl FromIterator<Arc<Source>> for Sources {
    fn from_iter<I: IntoIterator<Item = Arc<Source>>>(sources: I) -> Self {
        Self(Arc::new(sources.into_iter().map(|source| (source.path.clone(), source)).collect()))
    }
}
