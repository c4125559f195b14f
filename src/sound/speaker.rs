//! Playing a game aloud.

use super::device;
use super::listener::Listener;
use super::mixer::Mixer;
use crate::game::Game;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

pub struct Speaker {
    listener: Listener,
    mixer: Arc<Mutex<Mixer>>,
    device: Device,
}

enum Device {
    /// It is opened for the first sound, so a silent game never needs one.
    Closed,
    /// A thread keeps it open for as long as `_keep` lives, or ends if it cannot.
    Open {
        _keep: Sender<()>,
        thread: JoinHandle<Option<()>>,
    },
    None,
}

impl Speaker {
    /// One that is `muted` still finds bad sounds.
    pub fn new(muted: bool) -> Self {
        let device = if muted { Device::None } else { Device::Closed };
        Self { listener: Listener::default(), mixer: Arc::default(), device }
    }

    /// To be called after each tick that is to be heard.
    pub fn play(&mut self, game: &mut Game) {
        let sounds = self.listener.hear(game);
        if !sounds.is_empty() && matches!(self.device, Device::Closed) {
            let (mixer, (_keep, kept)) = (self.mixer.clone(), mpsc::channel());
            let thread = std::thread::Builder::new().name("sound".into());
            let thread = thread
                .spawn(move || device::keep_open(move |frames| lock(&mixer).mix(frames), &kept));
            self.device = thread.map_or(Device::None, |thread| Device::Open { _keep, thread });
        }
        lock(&self.mixer).play(sounds);
    }

    /// While no ticks run, held sounds stop and the others play out.
    pub fn rest(&mut self, game: &Game) {
        self.listener.reload(game);
        lock(&self.mixer).play(Vec::new());
    }

    /// Stops every sound, and drops those that the game has asked for.
    pub fn hush(&mut self, game: &mut Game) {
        game.take_cues();
        lock(&self.mixer).hush();
    }

    /// Says, once, that there is no device.
    pub fn take_failure(&mut self) -> Option<&'static str> {
        let failed = matches!(&self.device, Device::Open { thread, .. } if thread.is_finished());
        failed.then(|| {
            self.device = Device::None;
            "There is no sound device, so the game is silent."
        })
    }
}

fn lock(mixer: &Mutex<Mixer>) -> MutexGuard<'_, Mixer> {
    mixer.lock().unwrap_or_else(PoisonError::into_inner)
}
