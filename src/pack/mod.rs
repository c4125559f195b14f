//! Packing a game into one file: a zip, a program with that zip on its end, or a web page.

mod gather;
mod player;
mod program;
mod site;

pub use gather::gather;
pub use player::Machine;
pub use program::{own_game, program_with};
pub use site::site;

use crate::error::Error;
use crate::watch::Contents;
use std::io::{self, Cursor, Seek, SeekFrom, Write};
use std::path::Path;
use zip::write::{SimpleFileOptions, ZipWriter};

/// The comment of a game's zip, which is its last bytes.
const MARK: &str = "A Carom game, version 1";

/// The same contents always give the same bytes.
pub fn zip(contents: &Contents) -> io::Result<Vec<u8>> {
    zip_after(Vec::new(), contents)
}

fn zip_after(start: Vec<u8>, contents: &Contents) -> io::Result<Vec<u8>> {
    let mut bytes = Cursor::new(start);
    bytes.seek(SeekFrom::End(0))?;
    let mut zip = ZipWriter::new(bytes);
    for (path, bytes) in contents {
        zip.start_file(path, SimpleFileOptions::DEFAULT)?;
        zip.write_all(bytes)?;
    }
    zip.set_comment(MARK)?;
    Ok(zip.finish()?.into_inner())
}

fn reading<T>(path: &Path, result: io::Result<T>) -> Result<T, Error> {
    result.map_err(|error| format!("cannot read {}: {error}", path.display()).into())
}
