//! The memory that decoded pictures, sounds and fonts share. A small file can decode to a huge
//! one, so each reserves its size here first.

use crate::limits::DECODED_BYTES;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static TAKEN: AtomicUsize = AtomicUsize::new(0);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "there is no room for this: the pictures, sounds and fonts in use have a limit of {} MiB \
     together, once decoded",
    DECODED_BYTES >> 20
)]
pub struct NoRoom;

/// Bytes that count against the limit until this is dropped.
#[derive(Debug)]
pub struct Reservation(usize);

impl Reservation {
    pub fn new(bytes: usize) -> Result<Self, NoRoom> {
        let add = |taken: usize| taken.checked_add(bytes).filter(|&sum| sum <= DECODED_BYTES);
        TAKEN.fetch_update(Relaxed, Relaxed, add).map(|_| Self(bytes)).map_err(|_| NoRoom)
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        TAKEN.fetch_sub(self.0, Relaxed);
    }
}

/// Whether it is time to drop what is not in use, so that whatever comes next finds room.
pub fn is_nearly_full() -> bool {
    TAKEN.load(Relaxed) > DECODED_BYTES - DECODED_BYTES / 8
}
