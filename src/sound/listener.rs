//! From a game's cues to what they sound like from its camera.

use super::library::Library;
use super::mixer::Sound;
use crate::game::Game;
use crate::geometry::Bounds;
use crate::message::Cue;
use glam::DVec2;

/// How much of a sound at one edge of the view the far ear loses.
const SEPARATION: f64 = 0.8;
const LOUDEST: f64 = 4.0;
const PITCHES: (f64, f64) = (1.0 / 16.0, 16.0);

#[derive(Default)]
pub struct Listener {
    library: Library,
    /// Cues whose sounds are still loading: the first for each.
    waiting: Vec<Cue>,
}

impl Listener {
    /// One that never keeps a tick waiting. A sound's first play starts once it has loaded.
    pub fn in_real_time() -> Self {
        let mut listener = Self::default();
        listener.library.in_background = true;
        listener
    }

    /// Takes the game's cues. A sound that cannot be played is reported to the game.
    pub fn hear(&mut self, game: &mut Game) -> Vec<Sound> {
        self.update(game, false);
        let cues: Vec<Cue> = self.waiting.drain(..).chain(game.take_cues()).collect();
        let view = cues.iter().any(|cue| cue.place.is_some()).then(|| game.in_view());
        let mut sounds: Vec<Sound> = Vec::new();
        for cue in cues {
            let entry = self.library.get(&cue.path);
            entry.fault.iter().for_each(|fault| game.report_file(fault.clone()));
            // A held sound will be asked for again.
            if entry.is_coming() && cue.holder.is_none() {
                if self.waiting.iter().all(|earlier| earlier.path != cue.path) {
                    self.waiting.push(cue);
                }
                continue;
            }
            let Some(clip) = entry.clip.clone() else { continue };
            let Cue { path, volume, pitch, place, holder } = cue;
            let ears = place
                .zip(view)
                .map_or([1.0; 2], |(place, view)| ears(place.into(), view, game.rightward()));
            sounds.push(Sound {
                clip,
                gains: ears.map(|share| (share * volume.min(LOUDEST)) as f32),
                pitch: pitch.clamp(PITCHES.0, PITCHES.1),
                holder: holder.map(|holder| (path, holder)),
            });
        }
        sounds
    }

    /// Takes in the sounds that have been saved, so that a mistake shows at once. While no ticks
    /// run, it can `wait` for them to load.
    pub fn update(&mut self, game: &Game, wait: bool) {
        let faults = self.library.update(game.sources(), wait);
        faults.into_iter().for_each(|fault| game.report_file(fault));
    }

    /// Drops the sounds that have been asked for and have yet to start.
    pub fn forget(&mut self, game: &mut Game) {
        game.take_cues();
        self.waiting.clear();
    }
}

/// The shares of a sound at `place` that reach the left ear and the right. It is at full strength
/// within half the view's width of the centre, and falls with the square of the distance beyond.
fn ears(place: DVec2, view: Bounds, rightward: DVec2) -> [f64; 2] {
    let offset = (place - view.centre()) / (view.size().x / 2.0).max(f64::EPSILON);
    let pan = SEPARATION * offset.dot(rightward).clamp(-1.0, 1.0);
    [1.0 - pan, 1.0 + pan].map(|share| share.min(1.0) / offset.length_squared().max(1.0))
}
