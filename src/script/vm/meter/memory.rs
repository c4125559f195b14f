//! Whose memory is whose. Luau counts the bytes of each *category*, and a table stays in the
//! category in which it was made, whoever makes it grow.

use crate::limits;
use crate::script::vm::Vm;
use mlua::ffi;
use std::cell::Cell;

/// One of Luau's 256 memory categories.
pub type Category = u8;

/// What the host makes, and what scripts with no share of their own do.
pub const COMMON: Category = 0;
/// What files make as they load.
pub const LOADED: Category = 1;
/// This and all higher categories are for controllers that have a `budget` or `memory`.
pub const FIRST_SHARE: Category = 2;

thread_local! {
    static ACTIVE: Cell<Category> = const { Cell::new(COMMON) };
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

/// Puts the previous limit on memory back when dropped.
pub struct LimitScope<'a> {
    vm: &'a Vm,
    before: Option<usize>,
}

impl Drop for LimitScope<'_> {
    fn drop(&mut self) {
        if let Some(limit) = self.before {
            let _ = self.vm.lua.set_memory_limit(limit);
        }
    }
}

impl Vm {
    /// Runs the host's own `work` with no limit on memory, and then fails if that has been passed.
    /// Under a limit mlua protects each thing that it makes, which costs more than the thing.
    pub fn host_work<T>(&self, work: impl FnOnce() -> mlua::Result<T>) -> mlua::Result<T> {
        let (_unlimited, before) = (self.limited_to(0), self.lua.used_memory());
        let result = work()?;
        if self.lua.used_memory() > before.max(limits::LUA_BYTES) {
            return Err(mlua::Error::MemoryError(String::new()));
        }
        Ok(result)
    }

    /// Sets the memory limit for a scope, 0 for none. Does nothing while a pause has lifted it.
    pub(in crate::script::vm) fn limited_to(&self, bytes: usize) -> LimitScope<'_> {
        let is_free = self.core.lifted_limit.get().is_none();
        LimitScope {
            vm: self,
            before: is_free.then(|| self.lua.set_memory_limit(bytes).ok()).flatten(),
        }
    }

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
        unsafe { ffi::lua_setmemcat(self.core.state, category.into()) };
        ACTIVE.replace(category)
    }

    /// The bytes allocated in `category`, garbage included.
    pub fn bytes_in(&self, category: Category) -> usize {
        // SAFETY: as above.
        unsafe { ffi::lua_totalbytes(self.core.state, category.into()) }
    }
}
