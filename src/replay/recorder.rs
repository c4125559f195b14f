//! Recording a game as it is played. Encoding and the disk are left to a thread of their own.

use super::Error;
use super::difference::motion_digest;
use super::format::{Item, Reason};
use super::writer::Writer;
use crate::files::replace_locked;
use crate::game::{Game, Setup, Snapshot};
use crate::limits::IN_BROWSER;
use crate::message::Event;
use std::fs::{File, TryLockError};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// Steps between snapshots, for a world of up to [`LIGHT_SNAPSHOT`] bytes.
const SNAPSHOT_STEPS: u64 = 300;
/// A snapshot `n` times this size makes the gap to the next `n` times as long.
const LIGHT_SNAPSHOT: usize = 4 << 20;
/// The most play that a kill can lose.
const FLUSH_PERIOD: Duration = Duration::from_millis(250);
/// How many snapshots may queue for the writer before the game blocks.
const QUEUED_SNAPSHOTS: usize = 2;

enum Message {
    Item(Item),
    Event(Event),
    /// The snapshot itself follows by a channel that is bounded.
    Snapshot(Reason),
}

/// The receiving end of a [`Recorder`], which encodes its messages and writes them.
struct Scribe {
    writer: Writer<BufWriter<File>>,
    inbox: Receiver<Message>,
    snapshots: Receiver<Arc<Snapshot>>,
}

/// Where the scribe works.
enum Place {
    Thread(JoinHandle<io::Result<()>>),
    /// On the game's thread, in a browser. It writes at each snapshot; `Err` is what stopped it.
    Here(Box<io::Result<Scribe>>),
}

/// Is told all that is done to one game, and writes it to a file.
pub struct Recorder {
    path: PathBuf,
    messages: Sender<Message>,
    snapshots: SyncSender<Arc<Snapshot>>,
    scribe: Place,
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
            let scribe = Scribe { writer, inbox, snapshots: queue };
            let scribe = if IN_BROWSER {
                Place::Here(Box::new(Ok(scribe)))
            } else {
                let thread = std::thread::Builder::new().name("record".into());
                Place::Thread(thread.spawn(|| scribe.write_all())?)
            };
            let steps_to_snapshot = spacing(&snapshot);
            Ok(Self { path: path.to_owned(), messages, snapshots, scribe, steps_to_snapshot })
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
        let outcome = match self.scribe {
            Place::Thread(it) => it.join().unwrap_or(Err(io::Error::other("its writer failed"))),
            Place::Here(scribe) => scribe.and_then(Scribe::write_all),
        };
        outcome.map_err(|error| {
            let cause = format!("the recording stopped early, and opens as far as it got: {error}");
            Error::at(&self.path, cause)
        })
    }

    /// Whether the writer has given up. Closing says why.
    pub(super) fn has_failed(&self) -> bool {
        match &self.scribe {
            Place::Thread(thread) => thread.is_finished(),
            Place::Here(scribe) => scribe.is_err(),
        }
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
        if let Place::Here(scribe) = &mut self.scribe
            && let Ok(Err(error)) = (**scribe).as_mut().map(Scribe::catch_up)
        {
            **scribe = Err(error);
        }
    }

    /// A failure to write never stops the game: it is reported when the recorder is closed.
    fn send(&self, message: Message) {
        let _ = self.messages.send(message);
    }
}

fn spacing(snapshot: &Snapshot) -> u64 {
    SNAPSHOT_STEPS * snapshot.weight(None).div_ceil(LIGHT_SNAPSHOT).max(1) as u64
}

/// Puts `start` at `path`, whole or not at all, and opens it to add more.
fn begin_file(path: &Path, start: &[u8]) -> io::Result<File> {
    // A pipe must be opened once, or its reader takes the start for the whole.
    if path.metadata().is_ok_and(|target| !target.is_file()) {
        let mut stream = File::options().append(true).open(path)?;
        return stream.write_all(start).map(|()| stream);
    }
    // The old file is locked while it is replaced, and the new one for as long as it is written.
    // Windows cannot lock one that is open only to be added to.
    let existed = path.exists();
    let open = || locked(File::options().write(true).create(true).truncate(false).open(path)?);
    if let Err(error) = replace_locked(open()?, path, start) {
        if !existed {
            let _ = std::fs::remove_file(path);
        }
        return Err(error);
    }
    let mut new = open()?;
    new.seek(SeekFrom::End(0)).map(|_| new)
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

impl Scribe {
    fn write(&mut self, message: Message) -> io::Result<()> {
        match message {
            Message::Item(item) => self.writer.item(item),
            Message::Event(event) => self.writer.event(&event)?,
            Message::Snapshot(reason) => {
                let snapshot = self.snapshots.recv().map_err(io::Error::other)?;
                self.writer.snapshot(reason, &snapshot)?;
            }
        }
        Ok(())
    }

    fn catch_up(&mut self) -> io::Result<()> {
        while let Ok(message) = self.inbox.try_recv() {
            self.write(message)?;
        }
        self.writer.flush()
    }

    /// Goes on until the recorder is closed.
    fn write_all(mut self) -> io::Result<()> {
        let mut flushed = Instant::now();
        loop {
            match self.inbox.recv_timeout(FLUSH_PERIOD.saturating_sub(flushed.elapsed())) {
                Ok(message) => self.write(message)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            if flushed.elapsed() >= FLUSH_PERIOD {
                self.writer.flush()?;
                flushed = Instant::now();
            }
        }
        self.writer.flush()?;
        let file = self.writer.sink().get_ref();
        if file.metadata()?.is_file() { file.sync_all() } else { Ok(()) }
    }
}
