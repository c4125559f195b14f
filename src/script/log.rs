//! What has happened, for people. None of it bears on the simulation, and all of it is bounded.

use super::vm::meter;
use crate::message::{Fault, Note};
use crate::text;
use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

const PRINTS_A_TICK: u32 = 100;
const PRINT_COST: usize = 20;
const LONGEST_PRINT: usize = 4000;
const MOST_NOTES: usize = 2000;
const MOST_ERRORS: usize = 1000;

/// The part that a snapshot keeps.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// The faults that have occurred, mended or not: the latest, if there have been very many.
    pub errors: Arc<Vec<Fault>>,
    /// How many good reloads there have been.
    pub reloads: u64,
}

#[derive(Default)]
pub struct Log {
    pub summary: RefCell<Summary>,
    /// Whether a script has run out of budget or memory since the last tick began.
    pub hit_limit: Cell<bool>,
    /// The game's count of ticks, with which faults are dated.
    pub tick: Cell<u64>,
    notes: RefCell<VecDeque<Note>>,
    /// What has been warned of by [`Self::warn_once`]. A rewind leaves it as it is.
    warned: RefCell<BTreeSet<String>>,
    prints: Cell<u32>,
    untried: RefCell<Option<UntriedReload>>,
    /// Whether the game has gone to a snapshot since the notes were last taken.
    restored: Cell<bool>,
}

/// A save that loaded. It is announced once its code has had the chance to fail, and has not.
struct UntriedReload {
    files: Vec<String>,
    /// The files of the scripts that it changed, with all that they require.
    affected: BTreeSet<String>,
    ticked: bool,
}

impl Log {
    pub fn note(&self, note: Note) {
        let mut notes = self.notes.borrow_mut();
        if notes.len() == MOST_NOTES {
            notes.pop_front();
        }
        notes.push_back(note);
    }

    /// Gives `warning`, unless one on the same `topic` has been given.
    pub fn warn_once(&self, topic: String, warning: String) {
        if self.warned.borrow_mut().insert(topic) {
            self.note(Note::Warning(warning));
        }
    }

    pub fn take_notes(&self) -> Vec<Note> {
        if self.restored.take() {
            // A save that is being replayed on the way from a snapshot is not news.
            self.untried.take();
        }
        self.notes.take().into()
    }

    /// Holds back the news that `files` were reloaded, and drops it if a fault comes in `affected`.
    pub fn hold_reload(&self, files: Vec<String>, affected: BTreeSet<String>) {
        self.announce_reload();
        self.untried.replace(Some(UntriedReload { files, affected, ticked: false }));
    }

    /// Tells of the reload that is held back, if there is one.
    pub fn announce_reload(&self) {
        if let Some(reload) = self.untried.take() {
            self.note(Note::Reloaded(reload.files));
        }
    }

    /// A reload waits through one whole tick, and the frame that may follow it.
    pub fn begin_tick(&self) {
        let mut untried = self.untried.borrow_mut();
        if let Some(reload) = untried.take_if(|reload| std::mem::replace(&mut reload.ticked, true))
        {
            self.note(Note::Reloaded(reload.files));
        }
    }

    /// Goes to a snapshot's `summary`.
    pub fn restore(&self, summary: &Summary) {
        self.summary.replace(summary.clone());
        self.untried.take();
        self.restored.set(true);
    }

    /// Takes over the pending notes of `old`, the log of the same game in another Lua state.
    pub fn take_over(&self, old: &Self) {
        self.notes.swap(&old.notes);
        self.warned.swap(&old.warned);
        self.untried.swap(&old.untried);
        self.restored.set(old.restored.get());
        self.hit_limit.set(old.hit_limit.get());
    }

    pub fn fault(&self, fault: &Fault) {
        self.untried.borrow_mut().take_if(|reload| reload.affected.contains(&fault.file));
        let mut summary = self.summary.borrow_mut();
        let errors = Arc::make_mut(&mut summary.errors);
        if errors.len() >= MOST_ERRORS {
            errors.remove(0);
        }
        errors.push(fault.clone());
        self.note(Note::Fault(fault.clone()));
    }

    pub fn print(&self, line: &[u8]) {
        meter::spend(PRINT_COST);
        let count = self.prints.replace(self.prints.get().saturating_add(1));
        if count < PRINTS_A_TICK {
            let line = String::from_utf8_lossy(&line[..line.len().min(LONGEST_PRINT + 1)]);
            self.note(Note::Print(text::shorten(&line, LONGEST_PRINT).into_owned()));
        } else if count == PRINTS_A_TICK {
            let cut = format!("(print shows {PRINTS_A_TICK} lines a tick; the rest are left out)");
            self.note(Note::Print(cut));
        }
    }

    pub fn allow_prints(&self) {
        self.prints.set(0);
    }
}
