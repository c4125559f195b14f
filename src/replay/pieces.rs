//! Storing once what many snapshots share.
//!
//! This is content-defined chunking. An encoded value is cut at places chosen by the bytes just
//! before them, so a stretch that it shares with another (a script, a track's walls, a racing line)
//! gives the same pieces wherever it lies. Each piece is written once.

use super::format::{self, DOCUMENT_BYTES};
use super::parts;
use crate::game::Snapshot;
use serde::de::DeserializeOwned;
use std::io::{self, Cursor, Read};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::LazyLock;
use xxhash_rust::xxh3::xxh3_64;

const SHORTEST_PIECE: usize = 2 << 10;
pub const LONGEST_PIECE: usize = 64 << 10;
/// On average, a cut follows one byte in `2^RARITY`.
const RARITY: u32 = 12;

pub fn cut(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || bytes.split_off(..first_cut(bytes)).filter(|cut| !cut.is_empty()))
}

/// A "gear" hash: each shift pushes out the oldest byte, so it depends on the last 64 alone.
fn first_cut(bytes: &[u8]) -> usize {
    static GEARS: LazyLock<[u64; 256]> =
        LazyLock::new(|| std::array::from_fn(|byte| xxh3_64(&[byte as u8])));
    let (gears, end) = (&*GEARS, bytes.len().min(LONGEST_PIECE));
    let mut hash = 0u64;
    let cuts_after = |&at: &usize| {
        hash = (hash << 1).wrapping_add(gears[usize::from(bytes[at])]);
        hash.leading_zeros() >= RARITY
    };
    (SHORTEST_PIECE..end).find(cuts_after).map_or(end, |at| at + 1)
}

/// The pieces of an open recording. They stay packed until a document is asked for.
pub struct Pieces {
    pub path: PathBuf,
    pub version: u32,
    pub file: Vec<u8>,
    pub places: Vec<Range<usize>>,
}

impl Pieces {
    /// The value that `document` holds, and its size in bytes.
    pub fn read<T: DeserializeOwned>(&self, document: &[u32]) -> Result<(T, usize), String> {
        let mut text = self.reader(document);
        Ok((format::decode(&mut text)?, text.size))
    }

    pub fn snapshot(&self, document: &[u32]) -> Result<Snapshot, String> {
        format::decode_snapshot(self.version, &mut self.reader(document))
    }

    fn reader<'a>(&'a self, document: &'a [u32]) -> DocumentReader<'a> {
        DocumentReader { pieces: self, document, piece: Cursor::default(), size: 0 }
    }

    fn unpack(&self, number: u32) -> Result<Vec<u8>, String> {
        let place = self.places.get(number as usize).ok_or("one of its pieces is missing")?;
        let piece = parts::unpack(&self.file[place.clone()], LONGEST_PIECE)?;
        piece.filter(|piece| !piece.is_empty()).ok_or_else(|| "a piece has a wrong size".to_owned())
    }
}

/// Reads through a document with one piece in memory at a time.
struct DocumentReader<'a> {
    pieces: &'a Pieces,
    document: &'a [u32],
    piece: Cursor<Vec<u8>>,
    size: usize,
}

impl Read for DocumentReader<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.piece.position() == self.piece.get_ref().len() as u64
            && let Some(&number) = self.document.split_off_first()
        {
            self.piece = Cursor::new(self.pieces.unpack(number).map_err(io::Error::other)?);
            self.size += self.piece.get_ref().len();
            if self.size > DOCUMENT_BYTES {
                return Err(io::Error::other(format::too_large("it", DOCUMENT_BYTES)));
            }
        }
        self.piece.read(into)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shared_stretch_gives_the_same_pieces_wherever_it_lies() {
        let noise = |words: Range<u32>| words.flat_map(|n| xxh3_64(&n.to_le_bytes()).to_le_bytes());
        let shared: Vec<u8> = noise(0..100_000).collect();
        let moved: Vec<u8> = noise(200_000..200_777).chain([7]).chain(noise(0..100_000)).collect();
        assert_eq!(cut(&moved).collect::<Vec<_>>().concat(), moved);
        let known: Vec<&[u8]> = cut(&shared).collect();
        let new: usize = cut(&moved).filter(|piece| !known.contains(piece)).map(<[u8]>::len).sum();
        assert!(new < shared.len() / 20, "{new} bytes would be stored again");
    }
}
