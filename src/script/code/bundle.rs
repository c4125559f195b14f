//! One version of a script: its text, with the texts of all that it requires.

use super::data_file::is_data;
use crate::source::{Content, ScriptKind, Source, Sources, own_path, path_seen_by, tokens};
use crate::watch::BUILT_IN;
use std::collections::BTreeSet;
use xxhash_rust::xxh3::{Xxh3, xxh3_64_with_seed};

/// All that is needed to load a file again just as it was. Since it is plain data, a snapshot can
/// hold a script's last good version, and a preview can load it into another Lua state.
#[derive(Clone, Debug, PartialEq)]
pub struct Bundle {
    pub path: String,
    /// 0 for the file that wins, 1 for the one that it replaces, and so on.
    pub depth: usize,
    pub files: Sources,
    /// The name that it was required by, if it reads that.
    pub required_as: Option<String>,
    /// A hash of the paths, the texts and `required_as`. It ignores which mod a file came from.
    pub fingerprint: u64,
}

impl Bundle {
    /// Follows each `require` in the text, without running any of it.
    pub fn gather(sources: &Sources, path: &str, depth: usize) -> Self {
        let mut reached = BTreeSet::new();
        let mut queue = vec![(path.to_owned(), depth)];
        while let Some((path, depth)) = queue.pop() {
            let Some(source) = layer(sources, &path, depth) else { continue };
            if reached.insert((path.clone(), depth)) && !is_data(&path) {
                let names = required_names(source.text().unwrap_or_default(), &path, sources);
                for (path, depth) in
                    names.iter().filter_map(|name| target(sources, &path, depth, name))
                {
                    let ours = built_in_depth(sources, &path).filter(|_| is_built_in(source));
                    let depths = depth..=ours.unwrap_or(0).max(depth);
                    queue.extend(depths.map(|depth| (path.clone(), depth)));
                }
            }
        }

        let mut hasher = Xxh3::new();
        hasher.update(format!("{path} {depth}").as_bytes());
        for (path, depth) in &reached {
            let (Ok(text) | Err(text)) = layer(sources, path, *depth).map_or(Ok(""), Source::text);
            hasher.update(format!("\n{path} {depth} {}\n", text.len()).as_bytes());
            hasher.update(text.as_bytes());
        }
        let files = reached.iter().filter_map(|(path, _)| sources.get(path).cloned()).collect();
        Self {
            path: path.to_owned(),
            depth,
            files,
            required_as: None,
            fingerprint: hasher.digest(),
        }
    }

    pub(super) fn required_as(self, name: &str) -> Self {
        let fingerprint = xxh3_64_with_seed(name.as_bytes(), self.fingerprint);
        Self { required_as: Some(name.to_owned()), fingerprint, ..self }
    }

    /// What it gets as `...`.
    pub fn name(&self) -> &str {
        self.required_as.as_deref().unwrap_or(self.path.trim_end_matches(".lua"))
    }

    pub fn is_library(&self) -> bool {
        is_library(&self.path)
    }

    /// If this file is built in, the depth of a built-in lib that `imported` replaces.
    pub(super) fn built_in_below(&self, imported: &Self) -> Option<usize> {
        let asks = imported.is_library() && self.source().is_some_and(is_built_in);
        built_in_depth(&self.files, &imported.path).filter(|&depth| asks && depth > imported.depth)
    }

    /// Whether it requires the file that it replaces.
    pub(super) fn wraps(&self) -> bool {
        let text = self.source().and_then(|source| source.text().ok()).unwrap_or_default();
        let imported = |name: &str| target(&self.files, &self.path, self.depth, name);
        let (names, _) = written_names(text);
        names.iter().filter_map(|name| imported(name)).any(|(path, _)| path == self.path)
    }

    /// The names that it defines as `function Class:name`.
    pub(super) fn methods(&self) -> impl Iterator<Item = String> {
        let words: Vec<&str> = self.tokens().iter().map(|token| token.text).collect();
        let method = |words: &[&str; 4]| match *words {
            ["function", _, ":", name] => Some(name.to_owned()),
            _ => None,
        };
        words.array_windows().filter_map(method).collect::<Vec<_>>().into_iter()
    }

    /// The texts of its files, by the names that Luau knows them by.
    pub fn texts(&self) -> impl Iterator<Item = (String, &str)> {
        let layers = self.files.iter().flat_map(|source| source.layers().enumerate());
        let scripts = layers.filter(|(_, source)| !is_data(&source.path));
        scripts.filter_map(|(depth, source)| {
            Some((chunk_name(&source.path, depth), source.text().ok()?))
        })
    }

    pub fn source(&self) -> Option<&Source> {
        layer(&self.files, &self.path, self.depth)
    }

    /// What `require(name)` in this file means, if there is such a file.
    pub fn import(&self, name: &str) -> Option<Self> {
        let (path, depth) = target(&self.files, &self.path, self.depth, name)?;
        layer(&self.files, &path, depth).map(|_| Self::gather(&self.files, &path, depth))
    }

    /// Whether `files` would give this very version.
    pub fn is_among(&self, files: &Sources) -> bool {
        fn texts(file: &Source) -> impl Iterator<Item = &Content> {
            file.layers().map(|layer| &layer.content)
        }
        let same = |a: &Source, b: &Source| std::ptr::eq(a, b) || texts(a).eq(texts(b));
        self.files.iter().all(|own| files.get(&own.path).is_some_and(|other| same(own, other)))
    }

    /// The name that Luau knows this file by.
    pub fn chunk(&self) -> String {
        chunk_name(&self.path, self.depth)
    }

    /// The file that Luau knows as `chunk`.
    pub fn source_of(&self, chunk: &str) -> Option<&Source> {
        let layers = self.files.iter().flat_map(|source| source.layers().enumerate());
        let mut named = layers.filter(|(depth, source)| chunk_name(&source.path, *depth) == chunk);
        named.next().map(|(_, source)| source)
    }
}

fn chunk_name(path: &str, depth: usize) -> String {
    path.to_owned() + &" (replaced)".repeat(depth)
}

fn layer<'a>(sources: &'a Sources, path: &str, depth: usize) -> Option<&'a Source> {
    sources.get(path)?.layers().nth(depth)
}

fn is_library(path: &str) -> bool {
    path_seen_by(path, path)
        .is_some_and(|path| matches!(ScriptKind::split(path), Some((ScriptKind::Lib, _))))
}

fn is_built_in(source: &Source) -> bool {
    source.origin.starts_with(BUILT_IN)
}

fn built_in_depth(sources: &Sources, path: &str) -> Option<usize> {
    sources.get(path).filter(|_| is_library(path))?.layers().position(is_built_in)
}

/// The file that `name` means to the one at `path`. A file that requires its own path gets the file
/// that it replaces. A race entry's own files come before the game's.
fn target(sources: &Sources, path: &str, depth: usize, name: &str) -> Option<(String, usize)> {
    let stem = name.strip_suffix(".lua").unwrap_or(name);
    let slashed = stem.replace('.', "/");
    // A library of several files may take itself to be at the top of Lua's search path.
    let in_lib = is_library(path).then(|| format!("lib/{slashed}"));
    let stems = [stem.to_owned(), slashed].into_iter().chain(in_lib);
    let scripts = stems.flat_map(|stem| [format!("{stem}.lua"), format!("{stem}/init.lua")]);
    is_data(name).then(|| name.to_owned()).into_iter().chain(scripts).find_map(|wanted| {
        path_seen_by(&wanted, "")?;
        let own = own_path(path, &wanted).filter(|own| own != path && sources.get(own).is_some());
        let depth = if wanted == path { depth + 1 } else { 0 };
        Some((own.unwrap_or(wanted), depth)).filter(|(found, _)| sources.get(found).is_some())
    })
}

/// The names that `text` writes out for `require`, and whether it computes any other.
fn written_names(text: &str) -> (Vec<String>, bool) {
    const REQUIRE: &str = "require";
    let tokens = if text.contains(REQUIRE) { tokens::split(text) } else { Vec::new() };
    let mut names = Vec::new();
    let mut computed = false;
    for after in tokens.split(|token| token.text == REQUIRE).skip(1) {
        let brackets = after.iter().take_while(|token| token.text == "(").count();
        let name = after.get(brackets).and_then(|token| token.string());
        let closed = after.iter().skip(brackets + 1).take_while(|token| token.text == ")").count();
        computed |= name.is_none() || closed < brackets;
        names.extend(name.map(str::to_owned));
    }
    (names, computed)
}

/// What `text` may pass to `require`: where a name is not written out, that is any lib or data.
fn required_names(text: &str, importer: &str, sources: &Sources) -> Vec<String> {
    let (mut names, computed) = written_names(text);
    if computed {
        let is_lib = |path| matches!(ScriptKind::split(path), Some((ScriptKind::Lib, _)));
        let paths = sources.iter().filter_map(|file| path_seen_by(&file.path, importer));
        names.extend(paths.filter(|path| is_lib(path) || is_data(path)).map(str::to_owned));
    }
    names
}
