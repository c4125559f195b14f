//! Where the libs and data of a controller that was given by its path are kept: apart from the
//! game's, so that only it can require them and they replace nothing.

use super::ScriptKind;

const FOLDER: &str = "entries/";

/// The controller that `path` is or belongs to, if any, and `path` without that one's private
/// folder.
fn split(path: &str) -> (Option<&str>, &str) {
    match (ScriptKind::split(path), path.strip_prefix(FOLDER).and_then(|rest| rest.split_once('/')))
    {
        (Some((ScriptKind::Controller, name)), _) => (Some(name), path),
        (_, Some((name, rest))) => (Some(name), rest),
        _ => (None, path),
    }
}

/// The path of the private `wanted`, such as `lib/pid.lua`, of the controller that `importer` is or
/// belongs to.
pub fn own_path(importer: &str, wanted: &str) -> Option<String> {
    Some(format!("{FOLDER}{}/{wanted}", split(importer).0?))
}

/// The path that `importer` knows the file at `path` by. `None` if it is private to another
/// controller.
pub fn path_seen_by<'a>(path: &'a str, importer: &str) -> Option<&'a str> {
    let (owner, rest) = split(path);
    (rest == path || owner == split(importer).0).then_some(rest)
}
