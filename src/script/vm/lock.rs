//! Making stored tables read-only while a script that may not write to them runs.

use super::{Arg, Vm, push};
use mlua::{RegistryKey, ffi};
use std::ffi::c_int;

/// Unlocks, when dropped, all that has been locked since it was made.
pub struct LockScope<'a> {
    vm: &'a Vm,
    mark: c_int,
}

impl Vm {
    #[inline]
    pub fn lock_scope(&self) -> LockScope<'_> {
        LockScope { vm: self, mark: self.locks.get() }
    }

    /// Makes `roots` and every table inside them read-only, until the innermost scope ends. A table
    /// that is read-only already is not entered: all inside it is frozen or locked too.
    pub fn lock<'a>(&self, roots: impl IntoIterator<Item = &'a RegistryKey>) -> mlua::Result<()> {
        const LOCKED: c_int = 1;
        // Takes the value on top of the stack. The list of locked tables is also the work queue.
        let admit = |state| unsafe {
            if ffi::lua_istable(state, -1) != 0 && ffi::lua_getreadonly(state, -1) == 0 {
                ffi::lua_pushvalue(state, -1);
                ffi::lua_rawseti_(state, LOCKED, self.locks.get() + 1);
                self.locks.set(self.locks.get() + 1);
                ffi::lua_setreadonly(state, -1, 1);
            }
            ffi::lua_pop(state, 1);
        };
        // SAFETY: `exec_raw` protects the call, and at most five slots are in use.
        unsafe {
            self.lua.exec_raw((), |state| {
                push(state, Arg::Kept(&self.locked));
                let mut visited = self.locks.get();
                for root in roots {
                    push(state, Arg::Kept(root));
                    admit(state);
                }
                while visited < self.locks.get() {
                    visited += 1;
                    ffi::lua_rawgeti_(state, LOCKED, visited);
                    let mut cursor = ffi::lua_rawiter(state, LOCKED + 1, 0);
                    while cursor >= 0 {
                        admit(state);
                        ffi::lua_pop(state, 1);
                        cursor = ffi::lua_rawiter(state, LOCKED + 1, cursor);
                    }
                    ffi::lua_pop(state, 1);
                }
                ffi::lua_pop(state, 1);
            })
        }
    }

    fn unlock_from(&self, mark: c_int) {
        let state = self.state;
        // SAFETY: the list holds a table at each of these places, and clearing one does not
        // allocate. The call that locked them left room on the stack.
        unsafe {
            push(state, Arg::Kept(&self.locked));
            for place in mark + 1..=self.locks.replace(mark) {
                ffi::lua_rawgeti_(state, -1, place);
                ffi::lua_setreadonly(state, -1, 0);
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
        if self.vm.locks.get() > self.mark {
            self.vm.unlock_from(self.mark);
        }
    }
}
