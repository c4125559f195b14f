//! A thread that turns saves into changes: one change for one save, of its final text.
//!
//! A file event or a timer prompts a scan of the folders. Once two scans agree, the files are
//! compared with those that the game has, and any that differ are its changes.

use super::events::{FileEvents, Signal};
use super::file::is_blank;
use super::scan::FoundFiles;
use super::{Error, Layers, Wake};
use crate::source::{Change, Sources};
use crate::text::printable;
use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// The silence that ends a burst of writes, such as a switch of branch.
const QUIET: Duration = Duration::from_millis(35);
/// How long a second scan must agree with the first.
const CONFIRMATION: Duration = Duration::from_millis(10);
/// The same, when a file is missing or looks half written.
pub(super) const GRACE: Duration = Duration::from_millis(500);
/// A file that never stops changing holds up the others no longer than this.
const LONGEST_WAIT: Duration = Duration::from_secs(3);
/// The time between scans when polling.
const POLL: Duration = Duration::from_millis(100);
/// The time between scans when using file events: some mounts accept a watch and never report.
const SAFETY_POLL: Duration = Duration::from_secs(1);

/// Watches the folders of some layers until it is dropped.
pub struct Watcher {
    /// What the caller has been told of so far.
    delivered: Sources,
    news: Arc<Mailbox>,
    signals: Sender<Signal>,
}

impl Watcher {
    /// With `poll`, or where the system will not watch, the files are looked at on a timer.
    pub fn start(layers: Layers, poll: bool, wake: Wake) -> Self {
        let (signals, inbox) = mpsc::channel();
        let news = Arc::new(Mailbox { news: Mutex::default(), wake });
        let delivered = layers.sources();
        let seen = layers.files().clone();
        let mut thread = WatchThread {
            layers,
            seen,
            refused: Vec::new(),
            events: None,
            inbox,
            news: news.clone(),
        };
        let events = signals.clone();
        let watch = move || {
            if !poll && cfg!(feature = "watcher") {
                thread.events =
                    FileEvents::new(events).map_err(|error| thread.fall_back(&error)).ok();
            }
            thread.run();
        };
        if let Err(error) = std::thread::Builder::new().name("watch".into()).spawn(watch) {
            news.warn(&format!("saved files will not be reloaded: {error}"));
        }
        Self { delivered, news, signals }
    }

    /// What has been saved since the last call. It never waits.
    pub fn take_changes(&mut self) -> Vec<Change> {
        let Some(sources) = self.news.lock().sources.take() else { return Vec::new() };
        std::mem::replace(&mut self.delivered, sources).changes_to(&self.delivered)
    }

    /// The next thing that the player should know, such as that a save was passed over.
    pub fn take_warning(&mut self) -> Option<String> {
        self.news.lock().warnings.pop_front()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.signals.send(Signal::Stop);
    }
}

struct Mailbox {
    news: Mutex<Pending>,
    wake: Wake,
}

#[derive(Default)]
struct Pending {
    sources: Option<Sources>,
    warnings: VecDeque<String>,
}

impl Mailbox {
    fn lock(&self) -> MutexGuard<'_, Pending> {
        self.news.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn warn(&self, warning: &str) {
        self.lock().warnings.push_back(printable(warning).into_owned());
        (self.wake)();
    }
}

/// The watching thread. Its methods give `None` once it has been told to stop.
struct WatchThread {
    layers: Layers,
    /// The files of the last scan that was published, empty ones included.
    seen: FoundFiles,
    /// The links that the last scan did not follow. Each is reported once.
    refused: Vec<Error>,
    events: Option<FileEvents>,
    inbox: Receiver<Signal>,
    news: Arc<Mailbox>,
}

impl WatchThread {
    fn run(mut self) -> Option<()> {
        loop {
            let files = self.scan();
            if files == self.seen {
                // Their fingerprints are newer, which saves reading them again.
                self.seen = files;
            } else {
                let files = self.settle(files)?;
                self.publish(files);
            }
            self.wait(if self.events.is_some() { SAFETY_POLL } else { POLL })?;
        }
    }

    fn scan(&mut self) -> FoundFiles {
        loop {
            let scan = self.layers.scan(&self.seen);
            for refusal in scan.refused.iter().filter(|it| !self.refused.contains(it)) {
                self.news.warn(&refusal.to_string());
            }
            self.refused = scan.refused;
            match self.events.as_mut().map(|events| events.follow(scan.watch_list)) {
                Some(Ok(true)) => {}
                None | Some(Ok(false)) => return scan.files,
                Some(Err(error)) => {
                    self.fall_back(&error);
                    self.events = None;
                }
            }
        }
    }

    fn fall_back(&self, error: &impl std::fmt::Display) {
        self.news.warn(&format!("cannot watch for saves ({error}); polling instead"));
    }

    /// Scans again until the files stay as they are. Only the time between two scans counts: this
    /// thread may be held up after a scan, and knows nothing of the files meanwhile.
    fn settle(&mut self, mut files: FoundFiles) -> Option<FoundFiles> {
        let began = Instant::now();
        let mut unchanged_since = began;
        loop {
            let pause = if self.events.is_some() { CONFIRMATION } else { POLL };
            let patience = if self.is_doubtful(&files) { GRACE } else { pause };
            self.wait(patience.min(POLL))?;
            let scanned = Instant::now();
            let next = self.scan();
            if next != files {
                (files, unchanged_since) = (next, Instant::now());
            }
            if scanned >= (unchanged_since + patience).min(began + LONGEST_WAIT) {
                return Some(files);
            }
        }
    }

    /// Whether `files` may have caught an editor in the middle of a save.
    fn is_doubtful(&self, files: &FoundFiles) -> bool {
        let mut saved = files.iter().filter(|(key, new)| self.seen.get(key) != Some(new));
        self.seen.keys().any(|key| !files.contains_key(key))
            || saved.any(|(_, new)| new.format.looks_unfinished(&new.content))
    }

    /// Waits for `time`, or, if files are written first, until their writers have done.
    fn wait(&mut self, time: Duration) -> Option<()> {
        if self.event_within(time)? {
            let began = Instant::now();
            while began.elapsed() < LONGEST_WAIT
                && (self.event_within(QUIET)?
                    || self.events.as_mut().is_some_and(FileEvents::is_being_written))
            {}
        }
        Some(())
    }

    /// Whether an event about a file in use comes within `time`. Others do not prolong the wait.
    fn event_within(&mut self, time: Duration) -> Option<bool> {
        let deadline = Instant::now() + time;
        while let Some(left) = deadline.checked_duration_since(Instant::now()) {
            match self.inbox.recv_timeout(left) {
                Ok(Signal::Event(event)) => {
                    if self.events.as_mut().is_some_and(|events| events.record(event)) {
                        return Some(true);
                    }
                }
                Err(RecvTimeoutError::Timeout) => break,
                Ok(Signal::Stop) | Err(RecvTimeoutError::Disconnected) => return None,
            }
        }
        Some(false)
    }

    fn publish(&mut self, files: FoundFiles) {
        let mut usable = FoundFiles::new();
        for (key, found) in &files {
            let blank = is_blank(&found.content);
            let last = self.layers.files().get(key);
            if blank && last.is_some() && self.seen.get(key) != Some(found) {
                let file = found.location.display();
                self.news.warn(&format!("{file} is empty; its last version stays in use"));
            }
            let kept = if blank { last } else { Some(found) };
            usable.extend(kept.map(|kept| (key.clone(), kept.clone())));
        }
        self.layers.adopt(usable);
        self.seen = files;
        self.news.lock().sources = Some(self.layers.sources());
        (self.news.wake)();
    }
}
