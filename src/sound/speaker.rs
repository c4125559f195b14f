//! Playing a game aloud.

use super::RATE;
use super::device::{self, Fill};
use super::listener::Listener;
use super::mixer::Mixer;
use crate::game::Game;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// A device that asks for nothing in this long has been lost. Another is sought as often.
const PATIENCE: Duration = Duration::from_secs(1);

pub const ABSENT: &str = "There is no sound device, so the game is silent.";
pub const LOST: &str = "The sound device has gone, so the game is silent until there is one.";
pub const BACK: &str = "Sound is on again.";

pub struct Speaker {
    listener: Listener,
    mixer: Arc<Mutex<Mixer>>,
    muted: bool,
    /// It is started for the first sound, so a silent game never needs a device.
    output: Option<Output>,
}

impl Speaker {
    /// One that is `muted` still finds bad sounds.
    pub fn new(muted: bool) -> Self {
        Self { listener: Listener::in_real_time(), mixer: Arc::default(), muted, output: None }
    }

    /// To be called after each tick that is to be heard.
    pub fn play(&mut self, game: &mut Game) {
        let sounds = self.listener.hear(game);
        if self.muted {
            return;
        }
        if !sounds.is_empty() {
            let start = || Output::start(self.mixer.clone(), device::open, PATIENCE);
            self.output.get_or_insert_with(start);
        }
        lock(&self.mixer).play(sounds);
    }

    /// While no ticks run, held sounds stop and the others play out.
    pub fn rest(&mut self, game: &Game) {
        lock(&self.mixer).play(Vec::new());
        self.listener.update(game, true);
    }

    /// Stops every sound, and drops those that the game has asked for.
    pub fn hush(&mut self, game: &mut Game) {
        self.listener.forget(game);
        lock(&self.mixer).hush();
    }

    /// Says, once each time, that there is no device or that there is one again.
    pub fn take_news(&mut self) -> Option<&'static str> {
        self.output.as_ref()?.news.try_recv().ok()
    }
}

/// A thread that plays the mix on whatever device there is, until this is dropped.
pub(super) struct Output {
    _keep: Sender<()>,
    pub news: Receiver<&'static str>,
}

impl Output {
    pub fn start<Device: 'static>(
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

fn lock(mixer: &Mutex<Mixer>) -> MutexGuard<'_, Mixer> {
    mixer.lock().unwrap_or_else(PoisonError::into_inner)
}
