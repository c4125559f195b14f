//! Keeping the mix on a sound device, which may come and go.

use super::RATE;
use super::device::{self, Fill};
use super::mixer::Mixer;
use super::speaker::lock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// A device that asks for no frames in this long is taken as lost. It is also the retry interval.
const PATIENCE: Duration = Duration::from_secs(1);

pub const ABSENT: &str = "There is no sound device, so the game is silent.";
pub const LOST: &str = "The sound device has gone, so the game is silent until there is one.";
pub const BACK: &str = "Sound is on again.";

/// A thread that plays the mix on whatever device there is, until this is dropped.
pub(super) struct Output {
    _keep: Sender<()>,
    pub news: Receiver<&'static str>,
}

impl Output {
    pub fn start(mixer: Arc<Mutex<Mixer>>) -> Self {
        Self::on_device(mixer, device::open, PATIENCE)
    }

    pub fn take_news(&self) -> Option<&'static str> {
        self.news.try_recv().ok()
    }

    pub fn on_device<Device: 'static>(
        mixer: Arc<Mutex<Mixer>>,
        open: impl Fn(Fill) -> Option<Device> + Send + 'static,
        patience: Duration,
    ) -> Self {
        let ((_keep, kept), (tell, news)) = (mpsc::channel(), mpsc::channel());
        let keep_playing = move || {
            let was_asked = Arc::new(AtomicBool::new(false));
            let (mut device, mut is_silent, mut if_none) = (None, false, ABSENT);
            loop {
                // Not every system tells of a lost device, but on all of them it stops asking.
                if !was_asked.swap(false, Relaxed) {
                    drop(device.take());
                    device = open(filling(&mixer, &was_asked));
                }
                if is_silent != device.is_none() {
                    is_silent = device.is_none();
                    let _ = tell.send(if is_silent { if_none } else { BACK });
                }
                if_none = LOST;
                if kept.recv_timeout(patience) != Err(RecvTimeoutError::Timeout) {
                    return;
                }
                if is_silent {
                    play_unheard(&mixer, patience);
                }
            }
        };
        // If it cannot start, the game is merely silent.
        let _ = std::thread::Builder::new().name("sound".into()).spawn(keep_playing);
        Self { _keep, news }
    }
}

fn filling(mixer: &Arc<Mutex<Mixer>>, was_asked: &Arc<AtomicBool>) -> Fill {
    let (mixer, was_asked) = (mixer.clone(), was_asked.clone());
    Box::new(move |frames| {
        was_asked.store(true, Relaxed);
        lock(&mixer).mix(frames);
    })
}

/// Sounds go on with no device, or old ones would all be heard when there is one again.
fn play_unheard(mixer: &Mutex<Mixer>, time: Duration) {
    let mut frames = vec![[0.0; 2]; (time.as_secs_f64() * f64::from(RATE)) as usize];
    // In short turns, since a tick waits for the lock.
    frames.chunks_mut(RATE as usize / 100).for_each(|turn| lock(mixer).mix(turn));
}
