//! Files that look as if they were meant for the game, where the game will not find them.

use super::file::{Format, is_ignored};
use crate::text::nearest;
use std::fs;
use std::path::Path;

/// How many folders deep to look. Strays lie near the top, and the folder given may be vast.
const DEEPEST: usize = 3;

/// The paths of the files in and near the top of `folder`.
pub fn paths_in(folder: &Path) -> Vec<String> {
    let mut paths = Vec::new();
    list(folder, "", &mut paths);
    paths
}

/// The strays among `paths`, in order, and what to do about each.
pub fn among(mut paths: Vec<String>) -> Vec<(String, String)> {
    paths.sort();
    let has_maps = paths.iter().any(|path| ends_in(path, "tmx"));
    paths
        .into_iter()
        .filter_map(|path| advice(&path, has_maps).map(|advice| (path, advice)))
        .collect()
}

fn list(folder: &Path, prefix: &str, paths: &mut Vec<String>) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if is_ignored(&name) {
            continue;
        } else if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            paths.push(format!("{prefix}{name}"));
        } else if prefix.matches('/').count() < DEEPEST {
            list(&entry.path(), &format!("{prefix}{name}/"), paths);
        }
    }
}

fn advice(path: &str, has_maps: bool) -> Option<String> {
    let top = path.split_once('/').map_or("", |(top, _)| top);
    let lower = path.to_lowercase();
    let format = Format::folders().map(|(_, format)| format).find(|f| f.fits(path));
    let home = Format::folders().find(|&(name, _)| name == top).map(|(_, format)| format);
    let homes = || Format::folders().filter(|&(_, f)| Some(f) == format).map(|(name, _)| name);
    let list = || homes().map(|name| format!("{name}/")).collect::<Vec<_>>().join(", ");
    let advice = match (home, format) {
        (Some(home), _) if home.fits(path) => return None,
        (Some(Format::Script), None) if lower.ends_with(".luau") || lower.ends_with(".lua.txt") => {
            "a script's name must end in .lua".to_owned()
        }
        (Some(Format::Sprite), None) if ends_in(&lower, "jpg jpeg gif bmp webp") => {
            "a sprite must be a PNG".to_owned()
        }
        (Some(Format::Sound), None) if ends_in(&lower, "opus m4a aac aif aiff wma mid") => {
            "a sound must be a WAV, Ogg Vorbis, FLAC or MP3 file".to_owned()
        }
        (Some(Format::Font), None) if ends_in(&lower, "woff woff2") => {
            "a font must be a TrueType or OpenType file".to_owned()
        }
        (Some(Format::Map), _) if ends_in(&lower, "tmj") => {
            "save it from Tiled as a .tmx".to_owned()
        }
        // A map finds its tile sets and pictures wherever they are.
        (Some(_), Some(Format::Sprite)) if has_maps => return None,
        (_, Some(Format::Map)) if !ends_in(&lower, "tmx") => return None,
        (_, None | Some(Format::Data)) => return None,
        (None, Some(_)) if let Some(meant) = nearest(top, homes()) => {
            format!("rename the folder '{top}' to '{meant}'")
        }
        // Screenshots and traces often lie about.
        (None, Some(Format::Sprite | Format::Track | Format::Font | Format::Sound)) => return None,
        (_, Some(Format::Script)) => format!("move it to the folder of its kind: {}", list()),
        (_, Some(_)) => format!("move it to {}", list()),
    };
    Some(format!("the game will not load this file; {advice}"))
}

/// `endings` are separated by spaces.
fn ends_in(path: &str, endings: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, own)| endings.split(' ').any(|ending| ending == own))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_stray_gets_its_own_advice() {
        for (path, words) in [
            ("gravity.lua", "the folder of its kind"),
            ("scripts/fields/gravity.lua", "the folder of its kind"),
            ("field/gravity.lua", "'field' to 'fields'"),
            ("Sprites/bird.png", "'Sprites' to 'sprites'"),
            ("fields/gravity.lua.txt", "end in .lua"),
            ("scenes/oval.csv", "move it to tracks/"),
            ("cave.tmx", "move it to maps/"),
            ("maps/cave.tmj", "as a .tmx"),
            ("sprites/bird.JPG", "must be a PNG"),
        ] {
            assert!(advice(path, false).is_some_and(|advice| advice.contains(words)), "{path}");
        }
        for path in ["lib/a/b.LUA", "README.md", "shot.png", "out/trace.csv", "fields/notes.txt"] {
            assert_eq!(advice(path, false), None, "{path}");
        }
    }
}
