//! Keeping the real game from running ahead of its twin.

use super::Input;
use crate::game::{Entry, Tap};
use crate::interrupt;
use std::cell::Cell;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;

/// How often a wait looks for Ctrl-C.
const GLANCE: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct Gate {
    progress: Mutex<Progress>,
    changed: Condvar,
}

#[derive(Default)]
pub struct Progress {
    /// The entries that the twin has been through.
    pub done: usize,
    /// Whether it is at a stop, or on its way back to one.
    pub is_stopped: bool,
    pub is_gone: bool,
}

impl Gate {
    pub fn update(&self, change: impl FnOnce(&mut Progress)) {
        change(&mut self.progress());
        self.changed.notify_all();
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The real game's side of the gate. It sends each entry to the twin, and waits for it to catch up.
pub struct Link {
    gate: Arc<Gate>,
    twin: mpsc::Sender<Input>,
    sent: Cell<usize>,
    /// A window asks before each tick, and so need not be kept waiting through a stop.
    has_window: Cell<bool>,
    /// Whether a draw has been sent since the last tick. A paused game's redraws are not sent.
    is_drawn: Cell<bool>,
}

impl Link {
    pub(super) fn new(gate: Arc<Gate>, twin: mpsc::Sender<Input>) -> Self {
        let (sent, has_window, is_drawn) = Default::default();
        Self { gate, twin, sent, has_window, is_drawn }
    }
}

impl Tap for Link {
    fn note(&self, entry: Entry) {
        if let Entry::Tick = entry {
            self.is_drawn.set(false);
        }
        let is_repeat = matches!(entry, Entry::Draw(_)) && self.is_drawn.replace(true);
        if is_repeat || self.twin.send(Input::Entry(entry)).is_err() {
            return;
        }
        self.sent.update(|sent| sent + 1);
        let must_wait = |twin: &Progress| {
            let is_behind = twin.done < self.sent.get() && !twin.is_gone;
            is_behind && !(twin.is_stopped && self.has_window.get()) && !interrupt::requested()
        };
        let mut progress = self.gate.progress();
        while must_wait(&progress) {
            let waited = self.gate.changed.wait_timeout(progress, GLANCE);
            progress = waited.unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    fn is_holding(&self) -> bool {
        self.has_window.set(true);
        let twin = self.gate.progress();
        !twin.is_gone && (twin.is_stopped || twin.done < self.sent.get())
    }
}
