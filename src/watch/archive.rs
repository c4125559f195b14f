//! A mod as a zip. It may come from anyone, so it is read into memory within fixed limits, and no
//! name in it ever reaches the disk.

use super::Error;
use super::file::{Format, is_ignored};
use crate::text::shorten;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;
use zip::ZipArchive;

pub const MOST_FILES: usize = 10_000;
/// Of all the files together, unpacked.
pub const MOST_BYTES: u64 = 256 << 20;
/// The folder of file attributes that macOS adds to a zip.
const MACOS_FOLDER: &str = "__MACOSX";
const LONGEST_QUOTE: usize = 200;

/// The files of a mod, by their paths inside it.
pub type Contents = BTreeMap<String, Vec<u8>>;

pub fn read(path: &Path) -> Result<Contents, Error> {
    let file = File::open(path).map_err(|error| Error::at(path, error))?;
    unpack(BufReader::new(file)).map_err(|why| Error::at(path, why))
}

fn unpack(zip: impl Read + Seek) -> Result<Contents, String> {
    let unusable = |error| format!("this is neither a folder nor a zip that can be read: {error}");
    let mut zip = ZipArchive::new(zip).map_err(unusable)?;
    if zip.len() > MOST_FILES {
        return Err(format!("a zip has a limit of {MOST_FILES} files"));
    }
    let (mut contents, mut room) = (Contents::new(), MOST_BYTES);
    for index in 0..zip.len() {
        let entry = zip.by_index(index).map_err(unusable)?;
        let name = entry.name().map_err(unusable)?.into_owned();
        let about = |why: &str| format!("'{}' {why}", shorten(&name, LONGEST_QUOTE));
        let parts = parts_of(&name).ok_or_else(|| about("leads out of the zip"))?;
        let is_wanted = parts.iter().all(|part| !is_ignored(part) && *part != MACOS_FOLDER);
        if is_wanted && entry.is_symlink() {
            return Err(about("is a link, which a zip may not hold"));
        }
        if is_wanted && !name.ends_with(['/', '\\']) {
            let bytes = read_within(entry.size(), entry, room)
                .map_err(|error| about(&format!("cannot be unpacked: {error}")))?;
            room -= bytes.len() as u64;
            contents.insert(parts.join("/"), bytes);
        }
    }
    Ok(without_outer_folder(contents))
}

/// The folders and the file name in `path`, unless it is absolute or goes up.
fn parts_of(path: &str) -> Option<Vec<&str>> {
    let parts: Vec<&str> =
        path.split(['/', '\\']).filter(|part| !["", "."].contains(part)).collect();
    let is_absolute = path.starts_with(['/', '\\']) || path.get(1..2) == Some(":");
    (!is_absolute && !parts.contains(&"..")).then_some(parts)
}

/// A zip states each file's size, but may lie about it.
fn read_within(stated: u64, file: impl Read, room: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if stated > room {
        let limit = MOST_BYTES >> 20;
        Err(io::Error::other(format!("a zip has a limit of {limit} MiB unpacked")))
    } else if file.take(stated + 1).read_to_end(&mut bytes)? as u64 > stated {
        Err(io::Error::other("it is larger than the zip says"))
    } else {
        Ok(bytes)
    }
}

/// Zipping a folder by hand puts the folder itself in the zip.
fn without_outer_folder(contents: Contents) -> Contents {
    let first = contents.keys().next().and_then(|path| path.split_once('/'));
    let outer = first.filter(|(top, _)| Format::folders().all(|(folder, _)| folder != *top));
    match outer.map(|(top, _)| format!("{top}/")) {
        Some(outer) if contents.keys().all(|path| path.starts_with(&outer)) => contents
            .into_iter()
            .map(|(path, bytes)| (path[outer.len()..].to_owned(), bytes))
            .collect(),
        _ => contents,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::{Cursor, Write};
    use zip::write::{SimpleFileOptions, ZipWriter};

    fn zip_of(names: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<u8> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for name in names {
            zip.start_file(
                name.as_ref(),
                SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored),
            )
            .unwrap();
            zip.write_all(b"return {}").unwrap();
        }
        zip.finish().unwrap().into_inner()
    }

    fn paths(zip: &[u8]) -> Result<Vec<String>, String> {
        unpack(Cursor::new(zip)).map(|contents| contents.into_keys().collect())
    }

    #[test]
    fn a_zip_made_by_hand_on_any_system_has_the_same_files() {
        for names in [
            &["mod.lua", "scenes/a.lua"][..],
            &["./mod.lua", "scenes\\a.lua", ".git/config"],
            &["game/mod.lua", "game/scenes/a.lua", "game/.DS_Store", "__MACOSX/game/._mod.lua"],
        ] {
            assert_eq!(paths(&zip_of(names)).unwrap(), ["mod.lua", "scenes/a.lua"]);
        }
        assert_eq!(paths(&zip_of(["scenes/a.lua"])).unwrap(), ["scenes/a.lua"]);
    }

    #[test]
    fn a_path_that_leaves_the_zip_or_a_link_is_refused_by_name() {
        for name in ["../a.lua", "lib/../../a.lua", "..\\a.lua", "/a.lua", "C:\\a.lua"] {
            assert_eq!(paths(&zip_of([name])), Err(format!("'{name}' leads out of the zip")));
        }
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.add_symlink("lib/a.lua", "../b.lua", SimpleFileOptions::default()).unwrap();
        assert!(paths(zip.finish().unwrap().get_ref()).unwrap_err().contains("is a link"));
    }

    #[test]
    fn a_link_in_an_ignored_folder_is_ignored() {
        let mut zip = ZipWriter::new_append(Cursor::new(zip_of(["mod.lua"]))).unwrap();
        zip.add_symlink(".venv/bin/python", "python3", SimpleFileOptions::default()).unwrap();
        assert_eq!(paths(zip.finish().unwrap().get_ref()).unwrap(), ["mod.lua"]);
    }

    #[test]
    fn a_name_may_be_in_the_code_page_that_windows_zips_with() {
        let mut zip = zip_of(["sounds/caf?.wav"]);
        for at in 0..zip.len() {
            if zip[at..].starts_with(b"?.wav") {
                zip[at] = 0x82;
            }
        }
        assert_eq!(paths(&zip).unwrap(), ["sounds/café.wav"]);
    }

    #[test]
    fn the_limits_hold_whatever_the_zip_says_of_itself() {
        let many = zip_of((0..=MOST_FILES).map(|number| format!("lib/{number}.lua")));
        assert!(paths(&many).unwrap_err().contains("10000 files"));
        let endless =
            |stated, room| read_within(stated, io::repeat(0), room).unwrap_err().to_string();
        assert!(endless(11, 10).contains("256 MiB"));
        assert!(endless(5, 10).contains("larger than the zip says"));
    }

    #[test]
    fn a_zip_damaged_anywhere_is_refused_or_gives_the_right_bytes() {
        let whole = zip_of(["mod.lua", "scenes/a.lua"]);
        for at in 0..whole.len() {
            let mut damaged = whole.clone();
            damaged[at] ^= 0x55;
            let contents = unpack(Cursor::new(damaged)).unwrap_or_default();
            assert!(contents.values().all(|bytes| bytes == b"return {}"), "byte {at}");
            assert!(paths(&whole[..at]).is_err());
        }
    }
}
