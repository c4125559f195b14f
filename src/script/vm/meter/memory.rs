//! Whose memory is whose. Luau counts the bytes of each *category*, and a table stays in the
//! category in which it was made, whoever makes it grow.

use crate::script::vm::Vm;
use mlua::ffi;
use std::cell::Cell;

/// One of Luau's 256.
pub type Category = u8;

/// What the host makes, and what scripts with no share of their own do.
pub const COMMON: Category = 0;
/// What files make as they load.
pub const LOADED: Category = 1;
/// This one and those above it are for shares.
pub const FIRST_SHARE: Category = 2;

thread_local! {
    static ACTIVE: Cell<Category> = const { Cell::new(COMMON) };
    /// The bytes ever allocated in [`LOADED`].
    static GROWTH: Cell<usize> = const { Cell::new(0) };
}

#[inline]
pub(super) fn count(category: Category, growth: usize) {
    if category == LOADED {
        GROWTH.set(GROWTH.get().wrapping_add(growth));
    }
}

/// Puts the previous category back when dropped.
pub struct CategoryScope<'a> {
    vm: &'a Vm,
    before: Category,
}

impl Drop for CategoryScope<'_> {
    fn drop(&mut self) {
        self.vm.set_category(self.before);
    }
}

impl Vm {
    /// Counts what is made from now on in `category`.
    pub fn making_in(&self, category: Category) -> CategoryScope<'_> {
        CategoryScope { vm: self, before: self.set_category(category) }
    }

    /// As [`Self::making_in`], for a file that is to be loaded. One that a script with a share asks
    /// for in a hook counts against that share.
    pub fn loading(&self) -> CategoryScope<'_> {
        self.making_in(ACTIVE.get().max(LOADED))
    }

    fn set_category(&self, category: Category) -> Category {
        // SAFETY: every `u8` is a category, and this touches no stack.
        unsafe { ffi::lua_setmemcat(self.state, category.into()) };
        ACTIVE.replace(category)
    }

    /// Garbage included.
    pub fn bytes_in(&self, category: Category) -> usize {
        // SAFETY: as above.
        unsafe { ffi::lua_totalbytes(self.state, category.into()) }
    }

    /// Runs `work`, and says by how many bytes it made the things in [`LOADED`] grow.
    pub fn growing_loaded<T>(&self, work: impl FnOnce() -> T) -> (T, usize) {
        let before = GROWTH.get();
        (work(), GROWTH.get().wrapping_sub(before))
    }

    /// Whether `holding` is true even with no garbage. It must be one that garbage can only make
    /// true, so the answer does not depend on when the collector last ran.
    pub fn even_without_garbage(&self, holding: impl Fn() -> bool) -> bool {
        holding() && {
            self.collect();
            holding()
        }
    }

    pub fn collect(&self) {
        self.lua.expire_registry_values();
        let _ = self.lua.gc_collect();
    }
}
