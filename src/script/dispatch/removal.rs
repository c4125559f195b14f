//! Clearing away what has been removed.

use super::dispatcher::Dispatcher;
use crate::script::code::Hook;
use crate::script::vm::{Handle, Scalar};

/// Calls `leave` for each visit that a removal has ended, and then drops what was removed.
pub fn drop_removed(hooks: &Dispatcher) {
    loop {
        let due = hooks.state.borrow_mut().world.end_visits();
        if due.is_empty() {
            return hooks.state.borrow_mut().drop_removed();
        }
        for (pad, body) in due {
            let state = hooks.state.borrow();
            let Some(script) = state.pads[pad].scripts().first().cloned() else { continue };
            let body = Handle::Body(state.world.bodies()[body].id);
            drop(state);
            hooks.notify(&script, Hook::Leave, &[Scalar::handle(body)]);
        }
        hooks.run_inits();
    }
}
