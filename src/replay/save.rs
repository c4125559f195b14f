//! A save: a recording of no length.

use super::Error;
use super::format::{Item, Reason};
use super::writer::Writer;
use crate::files::write_atomic;
use crate::game::Game;
use std::io;
use std::path::Path;

/// Writes `game` as it is. A failure leaves the old file.
pub fn save(path: &Path, game: &Game) -> Result<(), Error> {
    let written = encode(game).and_then(|bytes| write_atomic(path, &bytes));
    written.map_err(|error| Error::at(path, format!("cannot save: {error}")))
}

/// What [`save`] would write.
pub fn save_bytes(game: &Game) -> Result<Vec<u8>, Error> {
    encode(game).map_err(|error| Error::new(format!("cannot save: {error}")))
}

fn encode(game: &Game) -> io::Result<Vec<u8>> {
    let mut writer = Writer::begin(Vec::new(), None)?;
    writer.snapshot(Reason::Load, &game.snapshot())?;
    writer.item(Item::End);
    writer.flush()?;
    Ok(writer.sink().to_vec())
}
