//! Telling a debugger of all that is done to the games on this thread, so that it can do the same.

use super::{Game, Setup, Snapshot};
use crate::draw::DrawContext;
use crate::message::Event;
use std::cell::{Cell, OnceCell};
use std::sync::Arc;

/// After this many entries, a snapshot goes before the next tick.
const SPACING: u32 = 120;

#[derive(Clone)]
pub enum Entry {
    Start(Arc<Setup>),
    Restore(Arc<Snapshot>),
    Event(Event),
    Tick,
    Draw(Box<DrawContext>),
}

pub trait Tap {
    /// Called before the entry is carried out.
    fn note(&self, entry: Entry);
    /// Whether a game in a window should wait with its next tick.
    fn is_holding(&self) -> bool;
}

thread_local! {
    static TAP: OnceCell<Box<dyn Tap>> = const { OnceCell::new() };
    /// How many entries there have been, and how many since the last snapshot.
    static COUNTS: Cell<(u64, u32)> = const { Cell::new((0, 0)) };
}

pub fn tap_this_thread(tap: impl Tap + 'static) {
    TAP.with(|own| _ = own.get_or_init(|| Box::new(tap)));
}

impl Game {
    pub fn is_held(&self) -> bool {
        TAP.with(|tap| tap.get().is_some_and(|tap| tap.is_holding()))
    }

    /// Tells the debugger of `entry`. A snapshot goes first if the last entry was another game's,
    /// after a restore, or every [`SPACING`] entries.
    pub(super) fn tell_tap(&self, entry: impl FnOnce() -> Entry) {
        TAP.with(|tap| {
            let Some(tap) = tap.get() else { return };
            let (entry, (count, mut since)) = (entry(), COUNTS.get());
            let follows = self.last_tapped.replace(Some(count + 1)) == Some(count);
            if matches!(entry, Entry::Start(_)) {
                since = 0;
            } else if !follows || (since >= SPACING && matches!(entry, Entry::Tick)) {
                since = 0;
                tap.note(Entry::Restore(self.snapshot().into()));
            }
            COUNTS.set((count + 1, since.saturating_add(1)));
            tap.note(entry);
        });
    }
}
