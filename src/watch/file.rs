//! Reading one file: which files count, how large they may be, and whether one looks complete.

use crate::limits;
use crate::source::{Content, LEVELS, ScriptKind};
use crate::{text, tilemap};
use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::path::Path;
use std::time::{Duration, SystemTime};

/// Room for the longest track allowed, with every digit written out, as UTF-16.
const TRACK_BYTES: usize = 128 << 20;
const SPRITE_BYTES: usize = 16 << 20;
/// Room for six minutes of a CD, uncompressed.
const SOUND_BYTES: usize = 64 << 20;
/// Room for a dozen layers of 1,000 by 1,000 tiles, as CSV.
const MAP_BYTES: usize = 64 << 20;
const DATA_BYTES: usize = 16 << 20;
/// Room for a font with all the Chinese characters.
const FONT_BYTES: usize = 32 << 20;

/// The sorts of file that a mod can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Script,
    Track,
    Sprite,
    Font,
    Data,
    Sound,
    /// A map, a tile set or a template of Tiled's.
    Map,
}

impl Format {
    /// The folders of a mod, and what each holds.
    pub fn folders() -> impl Iterator<Item = (&'static str, Self)> {
        let others = [
            (LEVELS, Self::Script),
            ("tests", Self::Script),
            ("tracks", Self::Track),
            ("sprites", Self::Sprite),
            ("fonts", Self::Font),
            ("data", Self::Data),
            ("sounds", Self::Sound),
            (tilemap::FOLDER, Self::Map),
        ];
        ScriptKind::ALL.into_iter().map(|kind| (kind.folder(), Self::Script)).chain(others)
    }

    /// Its file extensions, with the usual one first.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Script => &["lua"],
            Self::Track => &["csv"],
            Self::Sprite => &["png"],
            Self::Font => &["ttf", "otf", "ttc", "otc"],
            Self::Data => &["csv", "json", "tmj", "ldtk"],
            Self::Sound => &["wav", "ogg", "flac", "mp3", "lua"],
            Self::Map => &["tmx", "tsx", "tx", "png"],
        }
    }

    /// `name` with its ending in lower case, if that is one of this format's.
    pub fn normalise(self, name: &str) -> Option<String> {
        let (stem, given) = name.rsplit_once('.')?;
        let extension = self.extensions().iter().find(|known| known.eq_ignore_ascii_case(given))?;
        Some(format!("{stem}.{extension}"))
    }

    /// Whether `name` has one of this format's endings, in any letter case.
    pub fn fits(self, name: &str) -> bool {
        self.normalise(name).is_some()
    }

    /// The format of the file `name` in a folder of this one: a sound's recipe is a script, and
    /// a map's picture a sprite.
    pub fn of_file(self, name: &str) -> Self {
        match self {
            Self::Sound if Self::Script.fits(name) => Self::Script,
            Self::Map if Self::Sprite.fits(name) => Self::Sprite,
            _ => self,
        }
    }

    pub fn decode(self, bytes: &[u8]) -> Content {
        match self {
            _ if bytes.len() > self.limit().1 => self.too_large(),
            Self::Script | Self::Track | Self::Data | Self::Map => {
                text::decode(bytes).map_or_else(Content::Unreadable, Content::Text)
            }
            Self::Sprite | Self::Font | Self::Sound => Content::Bytes(bytes.into()),
        }
    }

    /// The content of the file at `path`. One that is too large is refused by its size alone.
    pub fn read(self, path: &Path) -> io::Result<Content> {
        let (file, limit) = (File::open(path)?, self.limit().1 as u64);
        if file.metadata()?.len() > limit {
            return Ok(self.too_large());
        }
        // A pipe has no size, and a file can grow while it is read.
        let mut bytes = Vec::new();
        file.take(limit + 1).read_to_end(&mut bytes)?;
        Ok(self.decode(&bytes))
    }

    /// What such a file is called, and how many bytes it may have.
    fn limit(self) -> (&'static str, usize) {
        match self {
            Self::Script => ("script", limits::SCRIPT_BYTES),
            Self::Track => ("track", TRACK_BYTES),
            Self::Sprite => ("sprite", SPRITE_BYTES),
            Self::Font => ("font", FONT_BYTES),
            Self::Data => ("data file", DATA_BYTES),
            Self::Map => ("map", MAP_BYTES),
            Self::Sound => ("sound", SOUND_BYTES),
        }
    }

    fn too_large(self) -> Content {
        let (noun, limit) = self.limit();
        let mib = limit >> 20;
        Content::Unreadable(format!("the file is larger than {mib} MiB, the limit for a {noun}"))
    }

    /// Whether `content` has the look of a save that is still under way. This is a guess, which
    /// only ever delays a reload. Without it, a writer that pauses half way would have half a
    /// script loaded: polling, and most systems' events, cannot tell that it has more to write.
    pub fn looks_unfinished(self, content: &Content) -> bool {
        const END_OF_PNG: &[u8] = b"IEND\xae\x42\x60\x82";
        match content {
            Content::Text(text) if self == Self::Script => !ends_in_return(text),
            Content::Bytes(bytes) if self == Self::Sprite => !bytes.ends_with(END_OF_PNG),
            Content::Text(text) if self == Self::Map => !["</map>", "</tileset>", "</template>"]
                .iter()
                .any(|end| text.trim_end().ends_with(end)),
            Content::Text(_) | Content::Bytes(_) => is_blank(content),
            Content::Unreadable(_) => true,
        }
    }
}

/// Whether a file or folder of this name is hidden, or an editor's lock, swap or backup file.
pub fn is_ignored(name: &str) -> bool {
    name.starts_with(['.', '#', '~']) || name.ends_with('~')
}

pub fn is_blank(content: &Content) -> bool {
    match content {
        Content::Text(text) => text.chars().all(|c| c.is_whitespace() || c == '\0'),
        Content::Bytes(bytes) => bytes.is_empty(),
        Content::Unreadable(_) => false,
    }
}

/// Whether the script ends in a `return` at its left margin, with that statement's braces closed.
fn ends_in_return(script: &str) -> bool {
    let is_code = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with("--");
    let code: Vec<&str> = script.lines().filter(is_code).collect();
    let indent = |line: &str| line.len() - line.trim_start().len();
    let margin = code.iter().map(|line| indent(line)).min();
    let closes = code.last().is_some_and(|line| line.contains(['}', ')']));
    let (mut opened, mut closed) = (0, 0);
    code.iter().rev().take(if closes { code.len() } else { 1 }).any(|line| {
        opened += line.matches('{').count();
        closed += line.matches('}').count();
        Some(indent(line)) == margin && line.contains("return") && opened == closed
    })
}

/// What the file system says of a file. While this stays the same, so does the content.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint {
    size: u64,
    changed: SystemTime,
    inode: u64,
}

impl Fingerprint {
    /// `None` for a file changed so lately that a coarse clock might give its next change the
    /// same time.
    pub fn of(metadata: &Metadata) -> Option<Self> {
        const COARSEST_CLOCK: Duration = Duration::from_secs(3);
        let (changed, inode) = identity(metadata)?;
        (changed.elapsed().ok()? > COARSEST_CLOCK).then_some(Self {
            size: metadata.len(),
            changed,
            inode,
        })
    }
}

/// Unlike the time of modification, the time of change cannot be put back by `cp -p` or `tar`.
#[cfg(unix)]
fn identity(metadata: &Metadata) -> Option<(SystemTime, u64)> {
    use std::os::unix::fs::MetadataExt;
    let changed = Duration::from_secs(metadata.ctime().try_into().ok()?);
    Some((SystemTime::UNIX_EPOCH.checked_add(changed)?, metadata.ino()))
}

#[cfg(not(unix))]
fn identity(metadata: &Metadata) -> Option<(SystemTime, u64)> {
    Some((metadata.modified().ok()?, 0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_cut_at_any_line_looks_unfinished() {
        let named = "local f = {\n  a = 1,\n}\n\nfunction f.at()\n  return 0\nend\n\nreturn f\n";
        let inline = "return {\n  at = function()\n    return {}\n  end,\n}\n";
        let cramped = "return { at = function()\nlocal a = {}\nend }\n";
        for script in [named, inline, cramped] {
            assert!(ends_in_return(script));
            assert!(ends_in_return(&format!("{script}\n-- the end\n")));
            for (cut, _) in script.trim_end().match_indices('\n') {
                assert!(!ends_in_return(&script[..cut]), "{}", &script[..cut]);
            }
        }
    }
}
