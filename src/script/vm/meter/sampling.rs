//! Finding where the steps go, by looking at the stack every so often.

use super::{SPENT, on_step};
use crate::script::vm::{Frame, Stack, Vm};
use mlua::ffi;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::ffi::c_int;

/// The mean number of steps between samples. The gaps vary, so that they cannot alias with a loop.
const PERIOD: usize = 32;
const DEEPEST: usize = 64;

thread_local! {
    /// Stacks, innermost first, with their steps.
    static SAMPLES: RefCell<HashMap<Vec<Frame>, u64>> = RefCell::default();
    static LOOKS: Cell<usize> = const { Cell::new(0) };
}

impl Vm {
    pub fn set_sampling(&self, on: bool) {
        SPENT.take();
        // SAFETY: the state is alive.
        let callbacks = unsafe { &mut *ffi::lua_callbacks(self.core.state) };
        callbacks.interrupt = Some(if on { on_sampled_step } else { on_step });
    }

    /// The samples taken since the last call.
    pub fn take_samples(&self) -> HashMap<Vec<Frame>, u64> {
        SAMPLES.take()
    }
}

unsafe extern "C-unwind" fn on_sampled_step(state: *mut ffi::lua_State, collector_phase: c_int) {
    SPENT.set(SPENT.get().saturating_add(usize::from(collector_phase < 0)));
    let gap = PERIOD / 2 + LOOKS.get().wrapping_mul(LOOKS.get()) % 1009 % PERIOD;
    // SAFETY, here and below: Luau calls this with a live thread.
    if let Some(stack) = unsafe { Stack::of(state) }.filter(|_| SPENT.get() >= gap) {
        LOOKS.set(LOOKS.get().wrapping_add(1));
        let (frames, steps) = (stack.frames().take(DEEPEST).collect(), SPENT.take() as u64);
        SAMPLES.with_borrow_mut(|samples| {
            let count = samples.entry(frames).or_default();
            *count = count.saturating_add(steps);
        });
    }
    unsafe { on_step(state, collector_phase) }
}
