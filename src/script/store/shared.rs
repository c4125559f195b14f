//! Knowing what is part of a `data` table or of `storage`, which scripts that only read may not change.
//!
//! Before such a script runs, every table that those reach has the mark. One that has since been taken
//! out keeps it, so before a write is refused the marks are made afresh.

use crate::script::vm::{Item, Kind, Mark, Object, Paused, Pinned};
use mlua::RegistryKey;
use std::cell::{Cell, OnceCell, RefCell};

/// Past this many written tables, it is cheaper to redo all the marks when they are next needed.
const MOST_WRITTEN: usize = 1 << 16;

/// Shows each `data` table, and `storage`, to the function that it is given.
type Roots = Box<dyn Fn(&mut dyn FnMut(&RegistryKey))>;

#[derive(Default)]
pub struct Shared {
    pub roots: OnceCell<Roots>,
    /// Whether all that a marked table holds is marked too, or is among the `written`.
    is_known: Cell<bool>,
    written: RefCell<Vec<Pinned>>,
    /// Whether nothing else is marked.
    is_exact: Cell<bool>,
}

impl Shared {
    /// To be called when objects have been changed without passing the barrier.
    pub fn forget(&self) {
        self.is_known.set(false);
        self.written.take();
    }

    /// To be called before `object` is changed by a script that may.
    #[inline]
    pub fn note_write(&self, paused: &Paused, object: Object) {
        if object.unmark(Mark::Shared) && self.is_known.get() {
            self.written.borrow_mut().push(paused.pin(object));
            if self.written.borrow().len() > MOST_WRITTEN {
                self.forget();
            }
        }
    }

    /// To be called whenever a table might stop being shared, and so be left with a stale mark.
    #[inline]
    pub fn mark_inexact(&self) {
        self.is_exact.set(false);
    }

    #[inline]
    pub fn is_behind(&self) -> bool {
        !self.is_known.get() || !self.written.borrow().is_empty()
    }

    /// Brings the marks up to date, where `roots` may be new.
    pub fn update<'k>(&self, paused: &Paused, roots: impl IntoIterator<Item = &'k RegistryKey>) {
        if !self.is_known.get() {
            return self.mark_afresh(paused);
        }
        self.mark_inexact();
        let written = self.written.take();
        mark(written.iter().filter_map(|pinned| paused.get(pinned).object()));
        self.add(paused, roots);
    }

    /// Marks tables that have just become shared.
    pub fn add<'k>(&self, paused: &Paused, roots: impl IntoIterator<Item = &'k RegistryKey>) {
        mark(roots.into_iter().filter_map(|key| paused.at(key)));
    }

    pub fn holds(&self, paused: &Paused, object: Object) -> bool {
        if object.has(Mark::Shared) && !self.is_exact.get() {
            self.mark_afresh(paused);
        }
        object.has(Mark::Shared)
    }

    fn mark_afresh(&self, paused: &Paused) {
        paused.unmark_all(Mark::Shared);
        self.written.take();
        if let Some(roots) = self.roots.get() {
            roots(&mut |key| mark(paused.at(key)));
        }
        self.is_known.set(true);
        self.is_exact.set(true);
    }
}

fn mark<'p>(tables: impl IntoIterator<Item = Object<'p>>) {
    let is_new = |object: &Object| {
        let is_new = object.kind() == Kind::Table && !object.has(Mark::Shared);
        if is_new {
            object.mark(Mark::Shared);
        }
        is_new
    };
    let mut waiting: Vec<Object> = tables.into_iter().filter(is_new).collect();
    while let Some(table) = waiting.pop() {
        for (key, value) in table.entries() {
            waiting.extend([key, value].into_iter().filter_map(Item::object).filter(is_new));
        }
    }
}
