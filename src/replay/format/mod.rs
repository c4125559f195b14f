//! What a recording says, and how large it may be.
//!
//! Every file ever written must stay readable, so the types in this folder are the format, and no
//! other type is written to a file. They hold only numbers, text and each other, and each converts
//! to and from the type that the game uses. `docs/recordings.md` says how they may change.

mod body;
mod contacts;
mod data;
mod entity;
mod event;
mod files;
mod filter;
mod hash;
mod heap;
mod joint;
mod later;
mod map;
mod predictions;
mod snapshot;
mod v1;
mod world;

pub use event::{Event, Setup};
pub use snapshot::Snapshot;

use crate::game;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::io::{BufReader, Read};

/// The version that is written.
pub const VERSION: u32 = 3;

/// The size of a file.
pub const FILE_BYTES: usize = 1 << 30;
/// The size of a whole log once it is unpacked, with the text of every reload.
pub const LOG_BYTES: usize = 256 << 20;
/// The size of one snapshot once it is unpacked.
pub const DOCUMENT_BYTES: usize = 256 << 20;

/// A large value, as the numbers of its pieces.
pub type Document = Vec<u32>;

/// One line of the log.
#[derive(Debug, Serialize, Deserialize)]
pub enum Item {
    /// The release that wrote the file.
    Program(String),
    /// The [`Setup`] that the game began from. A save has none.
    Setup(Document),
    Event(Event),
    /// An event that carries files.
    Reload(Document),
    /// A tick was run, and left the bodies with this [`super::difference::motion_digest`].
    Tick(u32),
    Snapshot {
        reason: Reason,
        hash: u64,
        document: Document,
    },
    /// The player went back to this step: what the log said of later ones is withdrawn.
    Rewind(u64),
    /// The recording was closed in good order.
    End,
}

/// Why there is a snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reason {
    /// A replay should have come to this state by itself.
    Check,
    /// A script ran out of steps or memory, which it may do at another point on another machine.
    /// A replay adopts this state.
    Limit,
    /// The player loaded this state.
    Load,
}

pub fn encode(value: &impl Serialize) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes).map_err(|error| error.to_string())?;
    Ok(bytes)
}

/// The reader is `dyn` so that the decoders of all the stored types are compiled only once.
pub fn decode<T: DeserializeOwned>(bytes: &mut dyn Read) -> Result<T, String> {
    use ciborium::de::Error;
    ciborium::from_reader(BufReader::new(bytes)).map_err(|error| match error {
        Error::Io(error) => error.to_string(),
        Error::Syntax(_) => "it is not well-formed CBOR".to_owned(),
        Error::Semantic(_, why) => why,
        Error::RecursionLimitExceeded => "it is nested too deeply".to_owned(),
    })
}

/// Reads a snapshot from a file of `version`. All else is the same in every version so far.
pub fn decode_snapshot(version: u32, bytes: &mut dyn Read) -> Result<game::Snapshot, String> {
    match version {
        1 => decode::<Snapshot<v1::World>>(bytes).map(Into::into),
        _ => decode::<Snapshot>(bytes).map(Into::into),
    }
}

/// For `skip_serializing_if`: leaving out a default keeps the hash of games that do not use the
/// field.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Converts each of `items`.
fn each<A: Into<B>, B>(items: impl IntoIterator<Item = A>) -> Vec<B> {
    items.into_iter().map(Into::into).collect()
}

/// The refusal of something past one of the limits above.
pub fn too_large(what: &str, limit: usize) -> String {
    format!("{what} is larger than the limit of {} MiB", limit >> 20)
}
