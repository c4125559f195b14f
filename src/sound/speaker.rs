//! Playing a game aloud.

use super::listener::Listener;
use super::mixer::Mixer;
use super::output::Output;
use crate::game::Game;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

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
            self.output.get_or_insert_with(|| Output::start(self.mixer.clone()));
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
        self.output.as_ref()?.take_news()
    }
}

pub(super) fn lock(mixer: &Mutex<Mixer>) -> MutexGuard<'_, Mixer> {
    mixer.lock().unwrap_or_else(PoisonError::into_inner)
}
