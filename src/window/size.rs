//! Asking a window for its size, when another program may have destroyed it.
//!
//! On X11 winit then panics, and it has no way to ask that can fail. Its event for the loss comes
//! too late, so the panic is caught, and kept off the terminal.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use winit::dpi::PhysicalSize;
use winit::window::Window;

thread_local! {
    static IS_ASKING: Cell<bool> = const { Cell::new(false) };
}

/// `None` if the window is gone.
pub(super) fn inner_size(window: &Window) -> Option<PhysicalSize<u32>> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_ASKING.get() {
                report(panic);
            }
        }));
    });
    IS_ASKING.set(true);
    let size = panic::catch_unwind(AssertUnwindSafe(|| window.inner_size()));
    IS_ASKING.set(false);
    size.ok()
}
