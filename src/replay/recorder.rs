//! Recording a game as it is played. Encoding and the disk are left to a thread of their own.

use super::Error;
use super::difference::motion_digest;
use super::format::{Item, Reason};
use super::writer::Writer;
use crate::files::write_atomic;
use crate::game::{Game, Setup, Snapshot};
use crate::message::Event;
use std::fs::{File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// Steps between snapshots, for a world of up to [`LIGHT_SNAPSHOT`] bytes.
const SNAPSHOT_STEPS: u64 = 300;
/// A world some times as heavy as this has its snapshots that many times as far apart.
const LIGHT_SNAPSHOT: usize = 4 << 20;
/// The most play that a kill can lose.
const FLUSH_PERIOD: Duration = Duration::from_millis(250);
/// Snapshots that may wait for the writer before the game does.
const QUEUED_SNAPSHOTS: usize = 2;

enum Message {
    Item(Item),
    Event(Event),
    /// The snapshot itself follows by a channel that is bounded.
    Snapshot(Reason),
}

/// Is told all that is done to one game, and writes it to a file.
pub struct Recorder {
    path: PathBuf,
    messages: Sender<Message>,
    snapshots: SyncSender<Arc<Snapshot>>,
    thread: JoinHandle<io::Result<()>>,
    steps_to_snapshot: u64,
}

impl Recorder {
    /// Starts with `game` as it is now: fresh from `setup`, if that is given. A file already at
    /// `path` is replaced only by one that can be opened.
    pub fn create(path: &Path, setup: Option<&Setup>, game: &Game) -> Result<Self, Error> {
        let start = || {
            let reason = match setup {
                None => Reason::Load,
                Some(_) if game.hit_limit() => Reason::Limit,
                Some(_) => Reason::Check,
            };
            let snapshot = game.snapshot();
            let mut writer = Writer::begin(Vec::new(), setup)?;
            writer.snapshot(reason, &snapshot)?;
            let file = begin_file(path, writer.sink())?;
            let writer = writer.move_to(BufWriter::new(file));
            let (messages, inbox) = mpsc::channel();
            let (snapshots, queue) = mpsc::sync_channel(QUEUED_SNAPSHOTS);
            let thread = std::thread::Builder::new().name("record".into());
            let thread = thread.spawn(move || write_all(writer, &inbox, &queue))?;
            let steps_to_snapshot = spacing(&snapshot);
            Ok(Self { path: path.to_owned(), messages, snapshots, thread, steps_to_snapshot })
        };
        start().map_err(|error: io::Error| Error::at(path, format!("cannot record: {error}")))
    }

    /// To be called after `game.apply(event)`.
    pub fn applied(&mut self, event: &Event, game: &Game) {
        self.event(event);
        if !event.is_play() && game.hit_limit() {
            self.snapshot(Reason::Limit, Arc::new(game.snapshot()));
        }
    }

    /// To be called after `game.tick()`.
    pub fn ticked(&mut self, game: &Game) {
        self.send(Message::Item(Item::Tick(motion_digest(game))));
        self.steps_to_snapshot = self.steps_to_snapshot.saturating_sub(1);
        if game.hit_limit() {
            self.snapshot(Reason::Limit, Arc::new(game.snapshot()));
        } else if self.steps_to_snapshot == 0 {
            self.snapshot(Reason::Check, Arc::new(game.snapshot()));
        }
    }

    /// Ends the file with the state of `game`, and says whether all of it was written.
    pub fn finish(mut self, game: &Game) -> Result<(), Error> {
        self.snapshot(Reason::Check, Arc::new(game.snapshot()));
        self.close()
    }

    /// As [`Self::finish`], when the game is not at the end of the recording.
    pub(super) fn close(self) -> Result<(), Error> {
        self.send(Message::Item(Item::End));
        drop(self.messages);
        let outcome = self.thread.join().unwrap_or(Err(io::Error::other("its writer failed")));
        outcome.map_err(|error| {
            let cause = format!("the recording stopped early, and opens as far as it got: {error}");
            Error::at(&self.path, cause)
        })
    }

    /// Whether the writer has given up. Closing says why.
    pub(super) fn has_failed(&self) -> bool {
        self.thread.is_finished()
    }

    pub(super) fn event(&self, event: &Event) {
        self.send(Message::Event(event.clone()));
    }

    pub(super) fn rewound(&self, step: u64) {
        self.send(Message::Item(Item::Rewind(step)));
    }

    pub(super) fn snapshot(&mut self, reason: Reason, snapshot: Arc<Snapshot>) {
        self.steps_to_snapshot = spacing(&snapshot);
        self.send(Message::Snapshot(reason));
        let _ = self.snapshots.send(snapshot);
    }

    /// A failure to write never stops the game: it is told when the recorder is closed.
    fn send(&self, message: Message) {
        let _ = self.messages.send(message);
    }
}

/// Writes a recording of no length that holds `game` as it is. A failure leaves the old file.
pub fn save(path: &Path, game: &Game) -> Result<(), Error> {
    let written = bytes_of_save(game).and_then(|bytes| write_atomic(path, &bytes));
    written.map_err(|error| Error::at(path, format!("cannot save: {error}")))
}

/// What [`save`] would write.
pub fn saved(game: &Game) -> Result<Vec<u8>, Error> {
    bytes_of_save(game).map_err(|error| Error::new(format!("cannot save: {error}")))
}

fn bytes_of_save(game: &Game) -> io::Result<Vec<u8>> {
    let mut writer = Writer::begin(Vec::new(), None)?;
    writer.snapshot(Reason::Load, &game.snapshot())?;
    writer.item(Item::End);
    writer.flush()?;
    Ok(writer.sink().to_vec())
}

fn spacing(snapshot: &Snapshot) -> u64 {
    SNAPSHOT_STEPS * snapshot.weight(None).div_ceil(LIGHT_SNAPSHOT).max(1) as u64
}

/// Puts `start` at `path`, whole or not at all, and opens it to add more.
fn begin_file(path: &Path, start: &[u8]) -> io::Result<File> {
    let open = || File::options().append(true).open(path);
    // A pipe must be opened once, or its reader takes the start for the whole.
    if path.metadata().is_ok_and(|target| !target.is_file()) {
        let mut stream = open()?;
        return stream.write_all(start).map(|()| stream);
    }
    // The old file is locked while it is replaced, and the new one for as long as it is written.
    let existed = path.exists();
    let old = locked(File::options().append(true).create(true).open(path)?)?;
    if let Err(error) = write_atomic(path, start) {
        if !existed {
            let _ = std::fs::remove_file(path);
        }
        return Err(error);
    }
    let new = locked(open()?);
    drop(old);
    new
}

/// Refuses a file that another program is recording to. A disk that has no locks is used as it is.
fn locked(file: File) -> io::Result<File> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            Err(io::Error::other("another program is recording to this file"))
        }
        _ => Ok(file),
    }
}

fn write_all(
    mut writer: Writer<BufWriter<File>>,
    inbox: &Receiver<Message>,
    snapshots: &Receiver<Arc<Snapshot>>,
) -> io::Result<()> {
    let mut flushed = Instant::now();
    loop {
        match inbox.recv_timeout(FLUSH_PERIOD.saturating_sub(flushed.elapsed())) {
            Ok(Message::Item(item)) => writer.item(item),
            Ok(Message::Event(event)) => writer.event(&event)?,
            Ok(Message::Snapshot(reason)) => {
                writer.snapshot(reason, &*snapshots.recv().map_err(io::Error::other)?)?;
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        if flushed.elapsed() >= FLUSH_PERIOD {
            writer.flush()?;
            flushed = Instant::now();
        }
    }
    writer.flush()?;
    let file = writer.sink().get_ref();
    if file.metadata()?.is_file() { file.sync_all() } else { Ok(()) }
}
