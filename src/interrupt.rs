//! Ctrl-C. The first asks the work under way to stop and report; the second ends the program.
//!
//! SIGTERM and SIGHUP count as Ctrl-C.

use crate::files;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Once, PoisonError};
use std::time::{Duration, Instant};

/// The exit status that shells give to a program ended by Ctrl-C.
pub const STATUS: u8 = 130;
/// Signals this close together count as one: `timeout` sends its signal twice, and a terminal
/// that is closed sends one and has its shell send another.
const SAME_PRESS: Duration = Duration::from_millis(500);

static REQUESTED: AtomicBool = AtomicBool::new(false);
static FIRST_PRESS: Mutex<Option<Instant>> = Mutex::new(None);
static WAKE: Mutex<Option<Arc<dyn Fn() + Send + Sync>>> = Mutex::new(None);

/// Catches Ctrl-C from now on, and forgets any earlier one.
pub fn listen() {
    REQUESTED.store(false, Ordering::Relaxed);
    *FIRST_PRESS.lock().unwrap_or_else(PoisonError::into_inner) = None;
    static ONCE: Once = Once::new();
    // This fails if there is a handler already, which then stays.
    #[cfg(not(target_os = "emscripten"))]
    ONCE.call_once(|| respecting_nohup(|| drop(ctrlc::set_handler(on_press))));
}

/// `nohup` starts a program with SIGHUP ignored, so that it outlives its terminal. That must stay so
/// after `set_handler`, which takes every signal.
#[cfg(unix)]
#[allow(unsafe_code)]
fn respecting_nohup(set_handler: impl FnOnce()) {
    // Every Unix gives these the same numbers.
    const SIGHUP: std::ffi::c_int = 1;
    const SIG_IGN: usize = 1;
    unsafe extern "C" {
        fn signal(number: std::ffi::c_int, handler: usize) -> usize;
    }
    // SAFETY: ignoring a signal runs no code of ours.
    let ignore = || unsafe { signal(SIGHUP, SIG_IGN) };
    let was_ignored = ignore() == SIG_IGN;
    set_handler();
    if was_ignored {
        ignore();
    }
}

#[cfg(not(unix))]
fn respecting_nohup(set_handler: impl FnOnce()) {
    set_handler();
}

/// Whether Ctrl-C has been pressed. Every long loop asks.
pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

/// Does as the first Ctrl-C does.
pub fn request() {
    REQUESTED.store(true, Ordering::Relaxed);
    WAKE.lock().unwrap_or_else(PoisonError::into_inner).iter().for_each(|wake| wake());
}

/// Has Ctrl-C call `wake`, for a loop that may be asleep.
pub fn wake_with(wake: Arc<dyn Fn() + Send + Sync>) {
    *WAKE.lock().unwrap_or_else(PoisonError::into_inner) = Some(wake);
}

fn on_press() {
    let mut first = FIRST_PRESS.lock().unwrap_or_else(PoisonError::into_inner);
    if first.get_or_insert_with(Instant::now).elapsed() > SAME_PRESS {
        files::exit_at_once(STATUS);
    }
    if !requested() {
        request();
        let _ = writeln!(io::stderr(), "stopping; press Ctrl-C again to stop at once");
    }
}
