//! The operating system's file events. They only say that it is time for a scan.

use super::scan::WatchList;
use notify::event::{AccessKind, ModifyKind};
use notify::{EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

/// Whether the system tells when a writer closes its file.
const TELLS_OF_CLOSING: bool = cfg!(target_os = "linux");
/// How long a writer may pause, with its file open, before it is taken to have finished.
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

/// What the watching thread is told.
pub enum Signal {
    Event(notify::Result<notify::Event>),
    Stop,
}

pub struct FileEvents {
    watcher: RecommendedWatcher,
    watched: BTreeSet<PathBuf>,
    watch_list: WatchList,
    /// Files that were written to and are not yet closed, with the time of the last write.
    open: BTreeMap<PathBuf, Instant>,
}

impl FileEvents {
    pub fn new(signals: Sender<Signal>) -> notify::Result<Self> {
        // Reads are left out, or each look at the files would call for another.
        let kinds = EventKindMask::CORE | EventKindMask::ACCESS_CLOSE;
        let forward = move |event| drop(signals.send(Signal::Event(event)));
        let watcher =
            RecommendedWatcher::new(forward, notify::Config::default().with_event_kinds(kinds))?;
        let (watched, watch_list, open) = Default::default();
        Ok(Self { watcher, watched, watch_list, open })
    }

    /// Watches what `watch_list` asks for. True if a folder is newly watched: it may have changed
    /// before the watch began.
    pub fn follow(&mut self, watch_list: WatchList) -> notify::Result<bool> {
        let wanted = watch_list.folders();
        for folder in self.watched.extract_if(.., |folder| !wanted.contains(folder.as_path())) {
            // This fails if the folder has gone, and its watch with it.
            let _ = self.watcher.unwatch(&folder);
        }
        let mut added = false;
        for folder in wanted {
            if !self.watched.contains(folder) {
                match self.watcher.watch(folder, RecursiveMode::NonRecursive) {
                    Ok(()) => added |= self.watched.insert(folder.to_owned()),
                    Err(error) if folder.exists() => return Err(error),
                    Err(_) => {}
                }
            }
        }
        self.watch_list = watch_list;
        Ok(added)
    }

    /// Takes note of `event`, and says whether it concerns a file in use.
    pub fn record(&mut self, event: notify::Result<notify::Event>) -> bool {
        let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
            self.open.clear();
            return true;
        };
        let mut relevant = false;
        for path in event.paths.into_iter().filter(|path| self.watch_list.covers(path)) {
            relevant = true;
            match event.kind {
                EventKind::Modify(ModifyKind::Data(_)) if TELLS_OF_CLOSING => {
                    self.open.insert(path, Instant::now());
                }
                EventKind::Access(AccessKind::Close(_)) => drop(self.open.remove(&path)),
                EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)) => {
                    self.open.remove(&path);
                    // Whatever next has this name is another folder, and needs its own watch.
                    for folder in self.watched.extract_if(.., |folder| folder.starts_with(&path)) {
                        let _ = self.watcher.unwatch(&folder);
                    }
                }
                _ => {}
            }
        }
        relevant
    }

    /// Whether some program is in the middle of writing a file in use.
    pub fn is_being_written(&mut self) -> bool {
        self.open.retain(|_, written| written.elapsed() < LONGEST_PAUSE);
        !self.open.is_empty()
    }
}
