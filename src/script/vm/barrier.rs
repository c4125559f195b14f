//! The write barrier: a script's write to a table or an upvalue that has marks asks the host first.
//!
//! Each object has one byte of marks, among them the [`Writer`] that made it. A write goes straight
//! through only if the present writer made the object and it has no other mark. So a change of writer
//! guards all that exists, at no cost.

use super::layout::{self, Raw};
use super::{Core, Item, Object, Paused, Vm, order};
use mlua::ffi;
use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Luau's own read-only flag.
pub(super) const FROZEN: u8 = 1;
/// A bit that no object has. With `unguarded` set to it, every write asks the guard.
const NEVER: u8 = 2;
/// The table has a sorted index of its keys: see `order.rs`.
pub(super) const INDEXED: u8 = 32;
const MAKER: u8 = Writer::Loading as u8 | Writer::Scratch as u8;

/// A flag on an object. While any is set, writes to that object ask the guard.
#[derive(Clone, Copy)]
pub enum Mark {
    /// Unchanged since the last snapshot.
    Captured = 4,
    /// It may be part of a `data` table, or of `storage`.
    Shared = 8,
    /// Unchanged since its file loaded.
    AsLoaded = 16,
}

/// Whose writes these are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Writer {
    /// The host's, or those of a hook that changes the game.
    Play = 0,
    /// The top level of a file.
    Loading = 64,
    /// A hook whose writes are refused or undone, such as `draw`.
    Scratch = 128,
}

/// Says whether a write to an object may go on. The value is nil unless it sets just one entry. It
/// must not call mlua: native code may have live values above the top of the stack.
pub(super) type Guard = Box<dyn for<'p> Fn(&'p Paused, Object<'p>, Item<'p>) -> bool>;

/// Puts the previous writer back when dropped.
pub struct WriterScope<'v> {
    core: &'v Core,
    before: (u8, u8),
}

// SAFETY, throughout: the state lives as long as its core.
impl Vm {
    /// Later calls are ignored. A write to a frozen table is refused without asking the guard.
    pub fn set_guard(
        &self,
        guard: impl for<'p> Fn(&'p Paused, Object<'p>, Item<'p>) -> bool + 'static,
    ) {
        self.core.guard.get_or_init(|| Box::new(guard));
    }

    #[inline]
    pub fn writing_as(&self, writer: Writer) -> WriterScope<'_> {
        let global = unsafe { &mut *self.core.global };
        let before = (global.fresh, global.unguarded);
        (global.fresh, global.unguarded) = (writer as u8, writer as u8);
        WriterScope { core: &self.core, before }
    }

    #[inline]
    pub fn writer(&self) -> Writer {
        writer_of(unsafe { (*self.core.global).fresh })
    }

    /// Has the guard see every write, until the present writer's scope ends.
    pub fn watch_every_write(&self) {
        unsafe { (*self.core.global).unguarded = NEVER };
    }

    /// Sets the serial of the next table or function, and gives what that was.
    pub fn number_from(&self, serial: u64) -> u64 {
        unsafe { std::mem::replace(&mut (*self.core.global).serial, serial) }
    }
}

impl Drop for WriterScope<'_> {
    #[inline]
    fn drop(&mut self) {
        let global = unsafe { &mut *self.core.global };
        (global.fresh, global.unguarded) = self.before;
    }
}

#[inline]
fn writer_of(marks: u8) -> Writer {
    match marks & MAKER {
        0 => Writer::Play,
        maker if maker == Writer::Loading as u8 => Writer::Loading,
        _ => Writer::Scratch,
    }
}

impl Object<'_> {
    #[inline]
    pub fn has(self, mark: Mark) -> bool {
        self.marks() & mark as u8 != 0
    }

    #[inline]
    pub fn mark(self, mark: Mark) {
        self.change_marks(0, mark as u8);
    }

    /// Says whether it had the mark.
    #[inline]
    pub fn unmark(self, mark: Mark) -> bool {
        let had = self.has(mark);
        self.change_marks(mark as u8, 0);
        had
    }

    pub fn maker(self) -> Writer {
        writer_of(self.marks())
    }

    pub fn set_maker(self, maker: Writer) {
        self.change_marks(MAKER, maker as u8);
    }
}

/// # Safety
/// `object` is a table or an upvalue of `state`. `key` and `value` are alive, or null.
#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn carom_on_write(
    state: *mut ffi::lua_State,
    object: *mut c_void,
    key: *const Raw,
    value: *const Raw,
) -> bool {
    unsafe {
        let Some(core) = Core::of(state) else { return false };
        let (key, value) = (key.as_ref().copied(), value.as_ref().copied().unwrap_or(Raw::NIL));
        let paused = Paused::new(core);
        let object = Object::new(core, object, (*object.cast::<u8>()).into());
        let ask = |guard: &Guard| {
            let allows = || guard(&paused, object, paused.item(value));
            catch_unwind(AssertUnwindSafe(allows)).unwrap_or(false)
        };
        let allowed = !object.is_frozen() && core.guard.get().is_none_or(ask);
        if allowed && object.marks() & INDEXED != 0 {
            order::note_write(object, key, value);
        }
        allowed
    }
}

/// # Safety
/// `table` is one of `state`.
#[unsafe(no_mangle)]
unsafe extern "C" fn carom_on_free(state: *mut ffi::lua_State, table: *mut layout::Table) {
    unsafe {
        if let Some(core) = Core::of(state).filter(|_| (*table).marks & INDEXED != 0) {
            core.indexes.forget(table.addr());
        }
    }
}
