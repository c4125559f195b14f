//! A recording as bytes: a header, then parts that each carry their own checksums. Parts are only
//! ever appended, so a file that stops anywhere is good as far as its last whole part.

use super::format::VERSION;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};
use std::ops::Range;

const MAGIC: &[u8; 8] = b"CAROMREC";
/// The magic, the version, and their checksum.
pub const HEADER_BYTES: usize = 16;
/// A part's kind, length and checksum, and the checksum of those.
const PART_HEADER_BYTES: usize = 13;
/// The quickest level of DEFLATE: large worlds must be written as fast as they are played.
const EFFORT: u8 = 1;

/// The kind of part that holds one piece of a document.
pub const PIECE: u8 = b'P';
/// The kind of part that holds the next items of the log.
pub const LOG: u8 = b'L';

/// How a file stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Whole,
    /// Its writer was killed, or ran out of disk.
    CutShort,
    /// The part that starts at this byte fails its checksum.
    Damaged(usize),
}

pub fn header() -> Vec<u8> {
    with_checksum([MAGIC.as_slice(), &VERSION.to_le_bytes()].concat())
}

/// Checks that `bytes` begin a recording which this release can read, and gives its version.
pub fn check_header(bytes: &[u8]) -> Result<u32, String> {
    if bytes.is_empty() {
        return Err("the file is empty".to_owned());
    }
    if !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
        return Err("this is not a Carom recording".to_owned());
    }
    let header = bytes.get(..HEADER_BYTES).ok_or("the recording is cut short in its header")?;
    match word(verified(header).ok_or("the recording's header is damaged")?, MAGIC.len()) {
        version @ 1..=VERSION => Ok(version),
        version => Err(format!(
            "the recording is in format {version}, and this Carom reads formats up to {VERSION}; \
             a newer release will open it"
        )),
    }
}

/// `content` as a part.
pub fn pack(kind: u8, content: &[u8]) -> Vec<u8> {
    let packed = compress_to_vec(content, EFFORT);
    let (length, checksum) = (packed.len() as u32, crc32fast::hash(&packed));
    let header = [[kind].as_slice(), &length.to_le_bytes(), &checksum.to_le_bytes()].concat();
    [with_checksum(header), packed].concat()
}

/// The content of a part, or `None` if there is more of it than `limit`.
pub fn unpack(packed: &[u8], limit: usize) -> Result<Option<Vec<u8>>, String> {
    match decompress_to_vec_with_limit(packed, limit) {
        Ok(content) => Ok(Some(content)),
        Err(error) if error.status == TINFLStatus::HasMoreOutput => Ok(None),
        Err(_) => Err("a part is not DEFLATE data".to_owned()),
    }
}

pub struct Part {
    pub kind: u8,
    /// Where in the file its packed content lies.
    pub packed: Range<usize>,
}

/// The undamaged parts of `file`, and why there are no more.
pub fn split(file: &[u8]) -> (Vec<Part>, Ending) {
    let mut parts = Vec::new();
    let mut at = HEADER_BYTES;
    while at < file.len() {
        match part_at(file, at) {
            Ok(part) => {
                at = part.packed.end;
                parts.push(part);
            }
            Err(ending) => return (parts, ending),
        }
    }
    (parts, Ending::Whole)
}

fn part_at(file: &[u8], at: usize) -> Result<Part, Ending> {
    let start = at + PART_HEADER_BYTES;
    let header = file.get(at..start).ok_or(Ending::CutShort)?;
    let header = verified(header).ok_or(Ending::Damaged(at))?;
    let (kind, length, checksum) = (header[0], word(header, 1), word(header, 5));
    let packed = start..start.saturating_add(length as usize);
    let content = file.get(packed.clone()).ok_or(Ending::CutShort)?;
    (crc32fast::hash(content) == checksum)
        .then_some(Part { kind, packed })
        .ok_or(Ending::Damaged(at))
}

/// `bytes`, followed by their checksum.
fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

fn verified(bytes: &[u8]) -> Option<&[u8]> {
    let (content, checksum) = bytes.split_last_chunk()?;
    (crc32fast::hash(content) == u32::from_le_bytes(*checksum)).then_some(content)
}

fn word(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(std::array::from_fn(|offset| bytes[at + offset]))
}
