//! A thread that turns saves into changes: one change for one save, of its final text.
//!
//! The disk is the only witness. A hint, or a timer, prompts a look; what is seen is believed once
//! it has stayed the same for a while, and is then compared with what the game already has.

use super::file::is_blank;
use super::hints::{Hints, Signal};
use super::survey::Readings;
use super::{Layers, Wake};
use crate::source::{Change, Sources};
use crate::text::printable;
use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// The silence that ends a burst of writes, such as a switch of branch.
const QUIET: Duration = Duration::from_millis(35);
/// How long a second look must agree with the first.
const CONFIRMATION: Duration = Duration::from_millis(10);
/// The same, when a file is missing or looks half written.
pub(super) const GRACE: Duration = Duration::from_millis(500);
/// A file that never comes to rest holds up the others no longer than this.
const LONGEST_WAIT: Duration = Duration::from_secs(3);
/// The time between looks when there are no hints.
const POLL: Duration = Duration::from_millis(100);
/// The time between looks when there should be: some mounts accept a watch and never report.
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
        let seen = layers.readings().clone();
        let mut lookout = Lookout { layers, seen, hints: None, inbox, news: news.clone() };
        let hints = signals.clone();
        let watch = move || {
            if !poll {
                lookout.hints = Hints::new(hints).map_err(|error| lookout.fall_back(&error)).ok();
            }
            lookout.run();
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
    news: Mutex<News>,
    wake: Wake,
}

#[derive(Default)]
struct News {
    sources: Option<Sources>,
    warnings: VecDeque<String>,
}

impl Mailbox {
    fn lock(&self) -> MutexGuard<'_, News> {
        self.news.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn warn(&self, warning: &str) {
        self.lock().warnings.push_back(printable(warning).into_owned());
        (self.wake)();
    }
}

/// The watching thread. Its methods give `None` once it has been told to stop.
struct Lookout {
    layers: Layers,
    /// The disk as it was last believed to be, empty files included.
    seen: Readings,
    hints: Option<Hints>,
    inbox: Receiver<Signal>,
    news: Arc<Mailbox>,
}

impl Lookout {
    fn run(mut self) -> Option<()> {
        loop {
            let readings = self.look();
            if readings == self.seen {
                // Their stamps are newer, which saves reading them again.
                self.seen = readings;
            } else {
                let readings = self.settle(readings)?;
                self.publish(readings);
            }
            self.rest(if self.hints.is_some() { SAFETY_POLL } else { POLL })?;
        }
    }

    fn look(&mut self) -> Readings {
        loop {
            let survey = self.layers.survey(&self.seen);
            match self.hints.as_mut().map(|hints| hints.follow(survey.interest)) {
                Some(Ok(true)) => {}
                None | Some(Ok(false)) => return survey.readings,
                Some(Err(error)) => {
                    self.fall_back(&error);
                    self.hints = None;
                }
            }
        }
    }

    fn fall_back(&self, error: &notify::Error) {
        self.news.warn(&format!("cannot watch for saves ({error}); polling instead"));
    }

    /// Looks again until the files stay as they are. Only the time between two looks counts: this
    /// thread may be held up after a look, and knows nothing of the files meanwhile.
    fn settle(&mut self, mut readings: Readings) -> Option<Readings> {
        let began = Instant::now();
        let mut unchanged_since = began;
        loop {
            let pause = if self.hints.is_some() { CONFIRMATION } else { POLL };
            let patience = if self.is_doubtful(&readings) { GRACE } else { pause };
            self.rest(patience.min(POLL))?;
            let looked = Instant::now();
            let next = self.look();
            if next != readings {
                (readings, unchanged_since) = (next, Instant::now());
            }
            if looked >= (unchanged_since + patience).min(began + LONGEST_WAIT) {
                return Some(readings);
            }
        }
    }

    /// Whether `readings` may have caught an editor in the middle of a save.
    fn is_doubtful(&self, readings: &Readings) -> bool {
        let mut saved = readings.iter().filter(|(key, new)| self.seen.get(key) != Some(new));
        self.seen.keys().any(|key| !readings.contains_key(key))
            || saved.any(|(_, new)| new.format.looks_unfinished(&new.content))
    }

    /// Waits for `time`, or, if files are written first, until their writers have done.
    fn rest(&mut self, time: Duration) -> Option<()> {
        if self.hear_within(time)? {
            let began = Instant::now();
            while began.elapsed() < LONGEST_WAIT
                && (self.hear_within(QUIET)?
                    || self.hints.as_mut().is_some_and(Hints::writer_at_work))
            {}
        }
        Some(())
    }

    /// Whether a hint about a file in use comes within `time`. Others do not prolong the wait.
    fn hear_within(&mut self, time: Duration) -> Option<bool> {
        let deadline = Instant::now() + time;
        while let Some(left) = deadline.checked_duration_since(Instant::now()) {
            match self.inbox.recv_timeout(left) {
                Ok(Signal::Event(event)) => {
                    if self.hints.as_mut().is_some_and(|hints| hints.hear(event)) {
                        return Some(true);
                    }
                }
                Err(RecvTimeoutError::Timeout) => break,
                Ok(Signal::Stop) | Err(RecvTimeoutError::Disconnected) => return None,
            }
        }
        Some(false)
    }

    fn publish(&mut self, readings: Readings) {
        let mut usable = Readings::new();
        for (key, reading) in &readings {
            let blank = is_blank(&reading.content);
            let last = self.layers.readings().get(key);
            if blank && last.is_some() && self.seen.get(key) != Some(reading) {
                let file = reading.location.display();
                self.news.warn(&format!("{file} is empty; its last version stays in use"));
            }
            let kept = if blank { last } else { Some(reading) };
            usable.extend(kept.map(|kept| (key.clone(), kept.clone())));
        }
        self.layers.adopt(usable);
        self.seen = readings;
        self.news.lock().sources = Some(self.layers.sources());
        (self.news.wake)();
    }
}
