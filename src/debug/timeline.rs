//! All that has been done to the game, as far back as there is room for.

use crate::game::{Entry, Snapshot};
use std::collections::VecDeque;
use std::sync::Arc;

/// The memory allowed for snapshots. The newest two are kept whatever their size.
const MOST_BYTES: usize = 256 << 20;

#[derive(Default)]
pub struct Timeline {
    entries: VecDeque<Entry>,
    /// The number of the oldest entry that is kept.
    first: usize,
    /// The entries that can be started from, each with the bytes that it takes.
    starts: VecDeque<(usize, usize)>,
    last_snapshot: Option<Arc<Snapshot>>,
}

impl Timeline {
    pub fn end(&self) -> usize {
        self.first + self.entries.len()
    }

    pub fn get(&self, number: usize) -> Option<&Entry> {
        self.entries.get(number.checked_sub(self.first)?)
    }

    pub fn push(&mut self, entry: Entry) {
        match &entry {
            Entry::Start(_) => self.starts.push_back((self.end(), 0)),
            Entry::Restore(snapshot) => {
                let neighbour = self.last_snapshot.replace(snapshot.clone());
                self.starts.push_back((self.end(), snapshot.weight(neighbour.as_deref())));
            }
            _ => {}
        }
        self.entries.push_back(entry);
    }

    /// The last entry before `number` that can be started from.
    pub fn start_before(&self, number: usize) -> Option<usize> {
        self.starts.iter().rev().map(|&(start, _)| start).find(|&start| start < number)
    }

    /// To be called only when the twin has been through all of it.
    pub fn forget_oldest(&mut self) {
        while self.starts.len() > 2 && self.starts.iter().map(|s| s.1).sum::<usize>() > MOST_BYTES {
            self.starts.pop_front();
            let first = self.starts[0].0;
            self.entries.drain(..first - self.first);
            self.first = first;
        }
    }
}
