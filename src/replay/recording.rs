//! Opening a recording, which may be cut short, damaged, or made to do harm.

use super::Error;
use super::event_log::{Entry, EventLog, State};
use super::format::{self, Document, FILE_BYTES, Item, LOG_BYTES};
use super::parts::{self, Ending, Part};
use super::pieces::Pieces;
use crate::game::{Game, Setup, Snapshot};
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

/// A recording as far as its last whole part, with whatever was rewound over left out.
pub struct Recording {
    /// The release that made it.
    pub program: String,
    pub ending: Ending,
    pub(super) event_log: EventLog,
    /// The motion digest after each step.
    pub(super) digests: Vec<u32>,
    setup: Option<Document>,
    pieces: Arc<Pieces>,
}

impl Recording {
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::parse(path, read(path).map_err(|cause| Error::at(path, cause))?)
    }

    /// Reads `file`. The path is for messages.
    pub fn parse(path: &Path, file: Vec<u8>) -> Result<Self, Error> {
        let version = parts::check_header(&file).map_err(|cause| Error::at(path, cause))?;
        let (parts, ending) = parts::split(&file);
        let of_kind = |kind| parts.iter().filter(move |part| part.kind == kind);
        let places = of_kind(parts::PIECE).map(|part| part.packed.clone()).collect();
        let pieces = Arc::new(Pieces { path: path.to_owned(), version, file, places });
        // Only the log can say that nothing is missing from the end.
        let ending = if ending == Ending::Whole { Ending::CutShort } else { ending };
        let (program, event_log, digests, setup) = Default::default();
        let mut recording = Self { program, ending, event_log, digests, setup, pieces };
        let mut room = LOG_BYTES;
        for part in of_kind(parts::LOG) {
            recording.read_log(part, &mut room).map_err(|why| {
                Error::at(path, format!("the log at byte {} is unusable: {why}", part.packed.start))
            })?;
        }
        match (recording.event_log.state_before(0), ending) {
            (Some(_), _) => Ok(recording),
            (None, Ending::Damaged(at)) => Err(Error::at(
                path,
                format!("the recording is damaged at byte {at}, before its first snapshot ends"),
            )),
            (None, _) => Err(Error::at(path, "the recording is cut short before its first tick")),
        }
    }

    /// Takes in one part of the log, of which `room` more bytes are allowed.
    fn read_log(&mut self, part: &Part, room: &mut usize) -> Result<(), String> {
        let too_large = || format::too_large("it", LOG_BYTES);
        let bytes = parts::unpack(&self.pieces.file[part.packed.clone()], *room)?;
        let bytes = bytes.ok_or_else(too_large)?;
        *room -= bytes.len();
        for item in format::decode::<Vec<Item>>(&mut bytes.as_slice())? {
            match item {
                Item::Program(program) => self.program = program,
                Item::Setup(document) => self.setup = Some(document),
                Item::Event(event) => self.event_log.push(Entry::Event(event.into())),
                Item::Reload(document) => {
                    let (event, size) = self.pieces.read::<format::Event>(&document)?;
                    *room = room.checked_sub(size).ok_or_else(too_large)?;
                    self.event_log.push(Entry::Event(event.into()));
                }
                Item::Tick(digest) => {
                    self.digests.push(digest);
                    self.event_log.tick();
                }
                Item::Snapshot { reason, hash, document } => {
                    let state = State::Stored { pieces: self.pieces.clone(), document, hash };
                    self.event_log.push(Entry::State(reason, state));
                }
                Item::Rewind(step) if step <= self.event_log.end() => {
                    self.event_log.cut_after(step);
                    self.digests.truncate(step as usize);
                }
                Item::Rewind(_) => return Err("it rewinds into the future".to_owned()),
                Item::End if self.ending == Ending::CutShort => self.ending = Ending::Whole,
                Item::End => {}
            }
        }
        Ok(())
    }

    /// How many ticks were run.
    pub fn steps(&self) -> u64 {
        self.event_log.end()
    }

    /// What to tell the player if this is less than was recorded.
    pub fn warning(&self) -> Option<String> {
        let trouble = match self.ending {
            Ending::Whole => return None,
            Ending::CutShort => "was cut short".to_owned(),
            Ending::Damaged(at) => format!("is damaged at byte {at}"),
        };
        let message =
            format!("the recording {trouble}; its first {} ticks are whole", self.steps());
        Some(self.error(message).to_string())
    }

    /// The latest state that it holds, which for a save is the only one.
    pub fn last_snapshot(&self) -> Result<Arc<Snapshot>, Error> {
        self.snapshot_before(self.steps())
    }

    /// The game as it was before the first entry of the event log.
    pub(super) fn start(&self) -> Result<Game, Error> {
        // A later release may refuse the setup, and still play from the snapshots.
        if let Some(game) = self.setup().ok().flatten().and_then(|setup| Game::new(setup).ok()) {
            return Ok(game);
        }
        Game::from_snapshot(&*self.snapshot_before(0)?).map_err(|why| self.error(why))
    }

    pub(super) fn setup(&self) -> Result<Option<Setup>, Error> {
        let read = self.setup.as_ref().map(|document| self.pieces.read(document)).transpose();
        let setup = read.map_err(|why| self.error(format!("its setup is unusable: {why}")))?;
        Ok(setup.map(|(setup, _): (format::Setup, _)| setup.into()))
    }

    pub(super) fn snapshot_before(&self, step: u64) -> Result<Arc<Snapshot>, Error> {
        let (_, state) =
            self.event_log.state_before(step).ok_or_else(|| self.error("no snapshot"))?;
        state.snapshot()
    }

    fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::at(&self.pieces.path, cause)
    }
}

/// The bytes of the file. One that is no recording, or too large, is refused unread.
fn read(path: &Path) -> Result<Vec<u8>, String> {
    let unreadable = |error| format!("the recording cannot be read: {error}");
    let too_large = || format::too_large("the recording", FILE_BYTES);
    let file = File::open(path).map_err(unreadable)?;
    let mut bytes = Vec::new();
    (&file).take(parts::HEADER_BYTES as u64).read_to_end(&mut bytes).map_err(unreadable)?;
    parts::check_header(&bytes)?;
    if file.metadata().map_err(unreadable)?.len() > FILE_BYTES as u64 {
        return Err(too_large());
    }
    file.take(FILE_BYTES as u64).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() > FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}
