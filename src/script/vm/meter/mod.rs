//! The budget: it counts work, never time, so a slow machine gives the same result.
//!
//! A *step* is a turn of a loop, a call or a return. Large allocations have an allowance of their
//! own, because their sizes depend on when the collector last ran and steps must not.

pub mod memory;
mod sampling;

use super::failure;
use super::layout::Thread;
use crate::limits;
use mlua::ffi;
use std::cell::Cell;
use std::ffi::{c_int, c_void};

/// A function with more than this on its stack is passing on a long list of values, and pays for it.
const MOST_REGISTERS: usize = 512;
const VALUES_A_STEP: usize = 8;
/// Smaller allocations are paid for by the steps that make them.
const LARGE_BYTES: usize = 4096;
/// What one call may allocate, kept or not. It is over the memory limit, so that a script which
/// keeps it all is told about that limit instead.
pub const ALLOWANCE_BYTES: usize = limits::LUA_BYTES + limits::LUA_BYTES / 4;

/// What is left of the running call's budget, and what it has allocated.
#[derive(Clone, Copy)]
pub struct Reading {
    pub fuel: i64,
    pub allocated: usize,
    pub allocated_large: usize,
}

impl Reading {
    pub fn within_budget(self) -> bool {
        self.fuel >= 0
    }
}

thread_local! {
    // A thread runs one call at a time, however many games it has.
    static FUEL: Cell<i64> = const { Cell::new(i64::MAX) };
    /// The bytes of the running call's large allocations; `None` outside any call.
    static LARGE: Cell<Option<usize>> = const { Cell::new(None) };
    /// The steps since the last sample of the stack.
    static SPENT: Cell<usize> = const { Cell::new(0) };
    /// The bytes of all allocations, ever.
    static TOTAL: Cell<usize> = const { Cell::new(0) };
}

/// The meter of the call that this one is inside, if any, and the total when this one began.
pub(super) struct Outer {
    fuel: i64,
    large: Option<usize>,
    total: usize,
}

#[inline]
pub(super) fn start(fuel: i64) -> Outer {
    Outer { fuel: FUEL.replace(fuel), large: LARGE.replace(Some(0)), total: TOTAL.get() }
}

#[inline]
pub(super) fn stop(outer: Outer) -> Reading {
    Reading {
        fuel: FUEL.replace(outer.fuel),
        allocated: TOTAL.get().wrapping_sub(outer.total),
        allocated_large: LARGE.replace(outer.large).unwrap_or(0),
    }
}

/// Charges the running script for work that the host does on its behalf.
pub fn spend(steps: usize) {
    let left = FUEL.get().saturating_sub_unsigned(steps as u64);
    if LARGE.get().is_some() && FUEL.get() >= 0 {
        FUEL.set(left.max(0));
        SPENT.set(SPENT.get().wrapping_add(steps));
    }
}

#[unsafe(no_mangle)]
extern "C" fn carom_spend(steps: usize) {
    spend(steps);
}

/// Runs work that a cache might have saved, and so must cost the running script nothing.
pub fn unmetered<T>(work: impl FnOnce() -> T) -> T {
    let outer = start(i64::MAX);
    let result = work();
    stop(outer);
    result
}

/// # Safety
/// `state` is a live Luau thread.
pub(super) unsafe fn install(state: *mut ffi::lua_State) {
    let callbacks = unsafe { &mut *ffi::lua_callbacks(state) };
    callbacks.interrupt = Some(on_step);
    callbacks.onallocate = Some(on_allocate);
}

unsafe extern "C-unwind" fn on_step(state: *mut ffi::lua_State, collector_phase: c_int) {
    if collector_phase < 0 {
        // SAFETY: Luau calls this with a live thread.
        let values = unsafe { Thread::height(state) };
        if values > MOST_REGISTERS {
            spend(values / VALUES_A_STEP);
        }
        let fuel = FUEL.get() - 1;
        FUEL.set(fuel);
        if fuel < 0 {
            // SAFETY: outside the collector, Luau lets an interrupt raise an error.
            unsafe { raise_over_budget(state, fuel == -1) }
        }
    }
}

/// Every later step fails too, so that no `pcall` can outlast the budget.
#[cold]
#[inline(never)]
unsafe fn raise_over_budget(state: *mut ffi::lua_State, first: bool) -> ! {
    unsafe {
        if first {
            failure::pin_frames(state);
        }
        ffi::lua_rawcheckstack(state, 1);
        ffi::lua_pushliteral(state, c"over budget");
        ffi::lua_error(state)
    }
}

unsafe extern "C-unwind" fn on_allocate(
    _: *mut ffi::lua_State,
    _: *mut c_void,
    old_size: usize,
    new_size: usize,
    _: memory::Category,
    _: c_int,
    _: c_int,
) {
    let growth = new_size.saturating_sub(old_size);
    TOTAL.set(TOTAL.get().wrapping_add(growth));
    if new_size >= LARGE_BYTES
        && let Some(before) = LARGE.get()
    {
        let allocated = before + growth;
        LARGE.set(Some(allocated));
        if allocated > ALLOWANCE_BYTES {
            FUEL.set(FUEL.get().min(0));
        }
    }
}
