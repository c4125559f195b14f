//! Stopping at each line and each error, for a debugger.

use super::{Stack, Vm, meter};
use mlua::{Function, ffi};
use std::panic::{AssertUnwindSafe, catch_unwind};

#[derive(Clone, Copy)]
pub enum Cause<'a> {
    /// This line is about to run.
    Line(u32),
    Error(&'a str),
}

pub(super) type Handler = Box<dyn Fn(Stack, Cause)>;

impl Vm {
    /// Has `handler` called at every error, and at every line of the files that are compiled from now
    /// on. Those are interpreted. What it does costs the script no steps.
    pub fn stop_with(&self, handler: impl Fn(Stack, Cause) + 'static) {
        self.core.on_stop.get_or_init(|| Box::new(handler));
        self.native.set(false);
        // SAFETY: the state is alive.
        unsafe { (*ffi::lua_callbacks(self.core.state)).debugbreak = Some(on_line) };
    }

    #[inline]
    pub fn has_stops(&self) -> bool {
        self.core.on_stop.get().is_some()
    }

    pub(super) fn stop_at_lines(&self, chunk: &Function, count: usize) -> mlua::Result<()> {
        // SAFETY: `exec_raw` protects the call, and puts the Lua function on the stack.
        unsafe {
            self.core.lua.exec_raw(chunk, |state| {
                (1..=count).for_each(|line| _ = ffi::lua_breakpoint(state, 1, line as _, 1));
                ffi::lua_settop(state, 0);
            })
        }
    }
}

pub(super) fn stop(stack: Stack, cause: Cause) {
    if let Some(handler) = stack.core.on_stop.get() {
        // A panic must not unwind through Luau.
        let _ = meter::unmetered(|| catch_unwind(AssertUnwindSafe(|| handler(stack, cause))));
    }
}

unsafe extern "C-unwind" fn on_line(state: *mut ffi::lua_State, place: *mut ffi::lua_Debug) {
    // SAFETY: Luau calls this with a live thread, and its place.
    if let Some(stack) = unsafe { Stack::of(state) } {
        stop(stack, Cause::Line(unsafe { (*place).currentline } as u32));
    }
}
