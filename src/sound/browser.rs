//! What replaces `output.rs` in a browser, where the page asks for the mix.

use super::Frame;
use super::mixer::Mixer;
use super::speaker::lock;
use std::cell::RefCell;
use std::sync::{Arc, Mutex};

thread_local! {
    static MIXER: RefCell<Arc<Mutex<Mixer>>> = RefCell::default();
}

pub(super) struct Output;

impl Output {
    pub fn start(mixer: Arc<Mutex<Mixer>>) -> Self {
        MIXER.set(mixer);
        Self
    }

    pub fn take_news(&self) -> Option<&'static str> {
        None
    }
}

/// Writes the next frames.
pub fn fill(frames: &mut [Frame]) {
    MIXER.with_borrow(|mixer| lock(mixer).mix(frames));
}
