//! A file that has been dropped on a running game: a new version of a script, or a mod.

use super::file::{Format, is_blank};
use super::{BUILT_IN, Error, Layers};
use crate::source::{Change, Source, Sources};
use std::path::{Path, absolute};
use std::sync::Arc;

/// What `dropped` changes in `sources`. It takes the place of whatever came from there before.
pub fn changes(sources: &Sources, dropped: &Path) -> Result<Vec<Change>, Error> {
    let place = absolute(dropped).map_err(|error| Error::at(dropped, error))?;
    let is_from_there = |layer: &Source| {
        !layer.origin.starts_with(BUILT_IN)
            && absolute(&layer.origin).is_ok_and(|origin| origin.starts_with(&place))
    };
    let others = |top: &Arc<Source>| Source::stacked(top.layers().filter(|it| !is_from_there(it)));
    let mut base: Sources = sources.iter().filter_map(others).collect();
    if Format::Script.fits(&dropped.to_string_lossy()) {
        base.stack(script(sources, dropped)?);
    } else {
        let layers = Layers::over(base, &[dropped.to_owned()])?;
        layers.check_links()?;
        if layers.top_mod_files().is_empty() {
            return Err(Error::at(dropped, "it has no scripts in fields/, scenes/ or the like"));
        }
        base = layers.sources();
    }
    Ok(sources.changes_to(&base))
}

/// Reads `dropped` as a new version of the script with its file name. Of several, it replaces the
/// one with most lines in common.
fn script(sources: &Sources, dropped: &Path) -> Result<Source, Error> {
    let content = Format::Script.read(dropped).map_err(|error| Error::at(dropped, error))?;
    if is_blank(&content) {
        return Err(Error::at(dropped, "the file is empty"));
    }
    let new = Source { content, ..Source::new("", &dropped.display().to_string(), "") };
    let text = new.text().map_err(|why| Error::at(dropped, why))?;
    let lines: std::collections::BTreeSet<&str> = text.lines().map(str::trim).collect();
    let in_common = |old: &Source| {
        old.text().unwrap_or_default().lines().filter(|line| lines.contains(line.trim())).count()
    };
    let name = dropped.file_name().unwrap_or_default().to_string_lossy();
    let name = format!("/{}", Format::Script.normalise(&name).unwrap_or_default());
    let mut namesakes: Vec<_> = sources.iter().filter(|old| old.path.ends_with(&name)).collect();
    let most = namesakes.iter().map(|old| in_common(old)).max();
    namesakes.retain(|old| Some(in_common(old)) == most);
    let why = match namesakes[..] {
        [old] => return Ok(Source { path: old.path.clone(), ..new }),
        [] => "the game has no script of this name".to_owned(),
        [first, second, ..] => format!("this could be {} or {}", first.path, second.path),
    };
    Err(Error::at(dropped, format!("{why}; put it in its folder, and drop a zip of that")))
}
