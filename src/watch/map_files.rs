//! The files that a mod's maps name, which may lie anywhere in it.

use super::file::{Format, is_ignored};
use crate::source::Content;
use crate::tilemap::{self, Link};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Follows the links of the files at `paths` that are Tiled's, and theirs in turn. `read` is given
/// each file once, with its format, and gives its content if it is there.
pub fn follow(paths: Vec<String>, mut read: impl FnMut(&Link, Format) -> Option<Arc<Content>>) {
    let is_tiled = |path: &String| path.starts_with(tilemap::FOLDER) && Format::Map.fits(path);
    let link = |path: String| Link { written: path.clone(), path };
    let mut waiting: Vec<Link> = paths.into_iter().filter(is_tiled).map(link).collect();
    let mut seen = BTreeSet::new();
    while let Some(link) = waiting.pop() {
        if link.written.split('/').any(is_ignored) || !seen.insert(link.path.clone()) {
            continue;
        }
        if let Some(Content::Text(text)) = read(&link, Format::Map.of_file(&link.path)).as_deref() {
            waiting.extend(tilemap::links(&link.path, text));
        }
    }
}
