//! Making stored tables read-only while a script that may not write to them runs.
//!
//! Luau has one read-only flag. It serves both for *locked* tables, which are writable again when
//! their scope ends, and for *frozen* ones, which never are. Locking does not look inside a
//! read-only table, so that large frozen data costs nothing. The exception is a *partly frozen*
//! table: it was frozen while something inside it was locked, and that something is still writable.

use super::{Vm, push};
use mlua::{Lua, RegistryKey, Table, ffi};
use std::cell::Cell;
use std::collections::HashSet;
use std::ffi::c_int;

pub(super) struct Locks {
    /// A list of the tables that locking has entered, and its length.
    entered: RegistryKey,
    count: Cell<c_int>,
    /// A set with weak keys, and whether anything has ever been in it.
    partly_frozen: RegistryKey,
    any_partly_frozen: Cell<bool>,
}

impl Locks {
    pub fn new(lua: &Lua) -> mlua::Result<Self> {
        let set = lua.create_table()?;
        set.set_metatable(Some(lua.create_table_from([("__mode", "k")])?))?;
        Ok(Self {
            entered: lua.create_registry_value(lua.create_table()?)?,
            count: Cell::new(0),
            partly_frozen: lua.create_registry_value(set)?,
            any_partly_frozen: Cell::new(false),
        })
    }

    /// # Safety
    /// A table is on top of the stack, which has room for two more.
    #[inline]
    unsafe fn top_is_partly_frozen(&self, state: *mut ffi::lua_State) -> bool {
        self.any_partly_frozen.get()
            && unsafe {
                push(state, &self.partly_frozen);
                ffi::lua_pushvalue(state, -2);
                let found = ffi::lua_rawget(state, -2) != ffi::LUA_TNIL;
                ffi::lua_pop(state, 2);
                found
            }
    }
}

/// Unlocks, when dropped, all that has been locked since it was made.
pub struct LockScope<'a> {
    vm: &'a Vm,
    mark: c_int,
}

impl Vm {
    #[inline]
    pub fn lock_scope(&self) -> LockScope<'_> {
        LockScope { vm: self, mark: self.locks.count.get() }
    }

    /// Makes `roots` and every table inside them read-only, until the innermost scope ends.
    pub fn lock<'a>(&self, roots: impl IntoIterator<Item = &'a RegistryKey>) -> mlua::Result<()> {
        const ENTERED: c_int = 1;
        let Locks { entered, count, .. } = &self.locks;
        // Partly frozen tables may hold each other, and have no flag to show that they were met.
        let mut met = HashSet::new();
        // Takes the value on top of the stack. The list of entered tables is also the work queue.
        let mut enter = |state| unsafe {
            if ffi::lua_istable(state, -1) != 0
                && (ffi::lua_getreadonly(state, -1) == 0
                    || self.locks.top_is_partly_frozen(state)
                        && met.insert(ffi::lua_topointer(state, -1)))
            {
                ffi::lua_pushvalue(state, -1);
                ffi::lua_rawseti_(state, ENTERED, count.get() + 1);
                count.set(count.get() + 1);
                ffi::lua_setreadonly(state, -1, 1);
            }
            ffi::lua_pop(state, 1);
        };
        // SAFETY: `exec_raw` protects the call, and at most six slots are in use.
        unsafe {
            self.lua.exec_raw((), |state| {
                push(state, entered);
                let mut visited = count.get();
                for root in roots {
                    push(state, root);
                    enter(state);
                }
                while visited < count.get() {
                    visited += 1;
                    ffi::lua_rawgeti_(state, ENTERED, visited);
                    let mut cursor = ffi::lua_rawiter(state, ENTERED + 1, 0);
                    while cursor >= 0 {
                        enter(state);
                        ffi::lua_pop(state, 1);
                        cursor = ffi::lua_rawiter(state, ENTERED + 1, cursor);
                    }
                    ffi::lua_pop(state, 1);
                }
                ffi::lua_pop(state, 1);
            })
        }
    }

    /// Whether `table` or anything inside it might be written to, were it not locked first.
    pub fn needs_lock(&self, table: &Table) -> mlua::Result<bool> {
        if !table.is_readonly() || !self.locks.any_partly_frozen.get() {
            return Ok(!table.is_readonly());
        }
        self.lua.registry_value::<Table>(&self.locks.partly_frozen)?.raw_get(table)
    }

    /// Whether the table under `key` is known to need no locking.
    #[inline]
    pub fn is_locked(&self, key: &RegistryKey) -> bool {
        !self.locks.any_partly_frozen.get()
            && self.peek(|peek| peek.table(key).is_some_and(|table| table.is_read_only()))
    }

    /// Whether a read-only `table` may be, or hold, one that is not frozen for good.
    pub fn may_thaw(&self, table: &Table) -> mlua::Result<bool> {
        Ok(self.locks.count.get() > 0 || self.needs_lock(table)?)
    }

    /// Makes locking look inside the frozen `table`. It does no harm where that is needless.
    pub fn mark_partly_frozen(&self, table: &Table) -> mlua::Result<()> {
        self.locks.any_partly_frozen.set(true);
        self.lua.registry_value::<Table>(&self.locks.partly_frozen)?.raw_set(table, true)
    }

    fn unlock_from(&self, mark: c_int) {
        // Unlocking cannot fail, so it uses the stack that always has room.
        let state = self.spare.state();
        // SAFETY: a thread starts with `LUA_MINSTACK` slots, of which at most five are in use. The
        // list holds a table at each of these places, and clearing one does not allocate.
        unsafe {
            push(state, &self.locks.entered);
            for place in mark + 1..=self.locks.count.replace(mark) {
                ffi::lua_rawgeti_(state, -1, place);
                ffi::lua_setreadonly(state, -1, self.locks.top_is_partly_frozen(state).into());
                ffi::lua_pop(state, 1);
                ffi::lua_pushboolean(state, 0);
                ffi::lua_rawseti_(state, -2, place);
            }
            ffi::lua_pop(state, 1);
        }
    }
}

impl Drop for LockScope<'_> {
    #[inline]
    fn drop(&mut self) {
        if self.vm.locks.count.get() > self.mark {
            self.vm.unlock_from(self.mark);
        }
    }
}
