//! Breaks the endless retry loop that the `pixels` crate can get into.
//!
//! `Pixels::render` loops for as long as the window's size differs from its surface's, and on X11 a
//! window can be resized during the call. The one way out is for the device to be lost.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;
use std::time::Duration;

use pixels::Pixels;
use winit::dpi::PhysicalSize;
use winit::window::Window;

use super::panics::inner_size;

/// How often the window's size is checked while a frame is being rendered.
const PATIENCE: Duration = Duration::from_millis(250);

pub(super) struct Watchdog {
    /// Each frame's size, as it begins and again as it ends.
    frames: mpsc::Sender<PhysicalSize<u32>>,
    intervened: Arc<AtomicBool>,
    /// Declared after `frames`, which must be dropped first to end the thread.
    _thread: Joined,
}

/// Waits for a thread when dropped. This one holds the device, and a driver that is still letting go
/// of that when the display closes will crash.
struct Joined(Option<JoinHandle<()>>);

impl Drop for Joined {
    fn drop(&mut self) {
        _ = self.0.take().map(JoinHandle::join);
    }
}

impl Watchdog {
    pub fn new(window: &Arc<Window>, pixels: &Pixels) -> Self {
        let (frames, news) = mpsc::channel();
        let intervened = Arc::new(AtomicBool::new(false));
        let (window, device, flag) =
            (Arc::downgrade(window), pixels.device().clone(), Arc::clone(&intervened));
        let thread = std::thread::spawn(move || {
            while let Ok(size) = news.recv() {
                while news.recv_timeout(PATIENCE) == Err(mpsc::RecvTimeoutError::Timeout) {
                    if window.upgrade().is_some_and(|window| inner_size(&window) != Some(size)) {
                        flag.store(true, Ordering::SeqCst);
                        return device.destroy();
                    }
                }
            }
        });
        Self { frames, intervened, _thread: Joined(Some(thread)) }
    }

    /// Renders a frame of `size`. `None` means that `pixels` had to be stopped, and is now useless.
    pub fn render(
        &self,
        pixels: &Pixels,
        size: PhysicalSize<u32>,
    ) -> Option<Result<(), pixels::Error>> {
        _ = self.frames.send(size);
        // wgpu panics if the device is lost at just the wrong moment.
        let outcome = catch_unwind(AssertUnwindSafe(|| pixels.render()));
        _ = self.frames.send(size);
        (!self.intervened.load(Ordering::SeqCst))
            .then(|| outcome.unwrap_or_else(|panic| resume_unwind(panic)))
    }
}
