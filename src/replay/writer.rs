//! Turns what happened into the parts of a file.

use super::format::{self, DOCUMENT_BYTES, Document, FILE_BYTES, Item, LOG_BYTES, Reason};
use super::{parts, pieces};
use crate::game::{Setup, Snapshot};
use crate::message::Event;
use serde::Serialize;
use std::collections::HashMap;
use std::io::{self, Write};
use xxhash_rust::xxh3::xxh3_128;

/// It stops with an error short of any limit, so it never writes a file that cannot be opened.
pub struct Writer<W> {
    sink: W,
    /// The number of each piece written so far, by its hash.
    numbers: HashMap<u128, u32>,
    unwritten: Vec<Item>,
    file_bytes: usize,
    log_bytes: usize,
}

impl<W: Write> Writer<W> {
    pub fn begin(sink: W, setup: Option<&Setup>) -> io::Result<Self> {
        let unwritten = vec![Item::Program(env!("CARGO_PKG_VERSION").to_owned())];
        let mut writer =
            Self { sink, numbers: HashMap::new(), unwritten, file_bytes: 0, log_bytes: 0 };
        writer.write(&parts::header())?;
        if let Some(setup) = setup {
            let (document, _) = writer.document(&format::Setup::from(setup))?;
            writer.item(Item::Setup(document));
        }
        Ok(writer)
    }

    pub fn item(&mut self, item: Item) {
        self.unwritten.push(item);
    }

    pub fn event(&mut self, event: &Event) -> io::Result<()> {
        let event = format::Event::from(event);
        if let format::Event::Reload(_) = event {
            let (document, size) = self.document(&event)?;
            self.log_bytes += size;
            self.item(Item::Reload(document));
        } else {
            self.item(Item::Event(event));
        }
        Ok(())
    }

    pub fn snapshot(&mut self, reason: Reason, snapshot: &Snapshot) -> io::Result<()> {
        // If the disk fills on the pieces, the ticks before them are safe.
        self.flush()?;
        let (document, _) = self.document(&format::Snapshot::from(snapshot))?;
        self.item(Item::Snapshot { reason, hash: snapshot.hash(), document });
        self.flush()
    }

    /// Writes out the items so far, as one part.
    pub fn flush(&mut self) -> io::Result<()> {
        if !self.unwritten.is_empty() {
            let items = encode(&std::mem::take(&mut self.unwritten))?;
            self.log_bytes += items.len();
            within(self.log_bytes, LOG_BYTES, "the log of events")?;
            self.write(&parts::pack(parts::LOG, &items))?;
        }
        self.sink.flush()
    }

    pub fn sink(&mut self) -> &mut W {
        &mut self.sink
    }

    /// Goes on in another sink, which must hold all that was written to this one.
    pub fn move_to<V>(self, sink: V) -> Writer<V> {
        let Self { numbers, unwritten, file_bytes, log_bytes, .. } = self;
        Writer { sink, numbers, unwritten, file_bytes, log_bytes }
    }

    /// Writes the pieces of `value` that are new, and gives its document and its size.
    fn document(&mut self, value: &impl Serialize) -> io::Result<(Document, usize)> {
        let bytes = encode(value)?;
        within(bytes.len(), DOCUMENT_BYTES, "a snapshot")?;
        let mut document = Document::new();
        for piece in pieces::cut(&bytes) {
            let next = self.numbers.len() as u32;
            let number = *self.numbers.entry(xxh3_128(piece)).or_insert(next);
            if number == next {
                self.write(&parts::pack(parts::PIECE, piece))?;
            }
            document.push(number);
        }
        Ok((document, bytes.len()))
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file_bytes += bytes.len();
        within(self.file_bytes, FILE_BYTES, "the file")?;
        self.sink.write_all(bytes)
    }
}

fn encode(value: &impl Serialize) -> io::Result<Vec<u8>> {
    format::encode(value).map_err(io::Error::other)
}

fn within(size: usize, limit: usize, what: &str) -> io::Result<()> {
    if size <= limit { Ok(()) } else { Err(io::Error::other(format::too_large(what, limit))) }
}
