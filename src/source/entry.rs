//! Where the libs and data of a controller that was given by its path are kept: apart from the
//! game's, so that only it can require them and they replace nothing.

use super::ScriptKind;

const FOLDER: &str = "entries/";

/// Whose own files the one at `path` sees, and its path among them if it is one itself.
fn split(path: &str) -> (Option<&str>, &str) {
    match (ScriptKind::split(path), path.strip_prefix(FOLDER).and_then(|rest| rest.split_once('/')))
    {
        (Some((ScriptKind::Controller, name)), _) => (Some(name), path),
        (_, Some((name, rest))) => (Some(name), rest),
        _ => (None, path),
    }
}

/// Where the file at `importer` would have a `wanted` of its own, such as `lib/pid.lua`.
pub fn own_path(importer: &str, wanted: &str) -> Option<String> {
    Some(format!("{FOLDER}{}/{wanted}", split(importer).0?))
}

/// The path that `importer` knows the file at `path` by. `None` if that is another's own.
pub fn path_seen_by<'a>(path: &'a str, importer: &str) -> Option<&'a str> {
    let (owner, rest) = split(path);
    (rest == path || owner == split(importer).0).then_some(rest)
}
