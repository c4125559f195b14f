//! Guards calls to winit and wgpu on a window that another program may have destroyed.
//!
//! On X11 both then panic, and the event that tells of the loss comes too late to prevent it.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use winit::dpi::PhysicalSize;
use winit::window::Window;

use super::error::Error;

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
}

/// Turns a panic in `call` into an error, and keeps it off the terminal.
pub(super) fn caught<T>(call: impl FnOnce() -> T) -> Result<T, Error> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_CATCHING.get() {
                report(panic);
            }
        }));
    });
    let was_catching = IS_CATCHING.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(call));
    IS_CATCHING.set(was_catching);
    outcome.map_err(|panic| {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let why = formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
        Error::Failed(format!("cannot draw in the window: {why}"))
    })
}

/// `None` if the window is gone.
pub(super) fn inner_size(window: &Window) -> Option<PhysicalSize<u32>> {
    caught(|| window.inner_size()).ok()
}
