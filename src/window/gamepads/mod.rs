//! Gamepads, which may come and go at any time.

mod places;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "elsewhere.rs")]
mod system;

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use crate::ui::Input;
use crate::watch::Wake;
use places::{Change, Places};

/// Passes on a change in the device with this number, from any thread.
type Report = Arc<dyn Fn(usize, Change) + Send + Sync>;

pub(super) struct Gamepads {
    changes: Receiver<(usize, Change)>,
    places: Places,
}

impl Gamepads {
    pub fn start(wake: Wake) -> Self {
        let (sender, changes) = mpsc::channel();
        let report: Report = Arc::new(move |device, change| {
            if sender.send((device, change)).is_ok() {
                wake();
            }
        });
        // With no thread there are no gamepads, and the game goes on without.
        _ = std::thread::Builder::new()
            .name("gamepads".into())
            .spawn(move || system::watch(&report));
        Self { changes, places: Places::default() }
    }

    pub fn take_inputs(&mut self) -> Vec<Input> {
        self.changes
            .try_iter()
            .flat_map(|(device, change)| self.places.hear(device, change))
            .collect()
    }
}
