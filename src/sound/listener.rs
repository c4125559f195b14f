//! From a game's cues to what they sound like from its camera.

use super::clip::Clip;
use super::mixer::Sound;
use crate::game::Game;
use crate::geometry::Bounds;
use crate::message::{Cue, Fault};
use crate::script::Bundle;
use crate::source::Sources;
use glam::DVec2;
use std::collections::BTreeMap;
use std::sync::Arc;

/// How much of a sound at one edge of the view the far ear loses.
const SEPARATION: f64 = 0.8;
const LOUDEST: f64 = 4.0;
const PITCHES: (f64, f64) = (1.0 / 16.0, 16.0);

/// Decodes each sound when it is first asked for, and again when it is saved.
#[derive(Default)]
pub struct Listener {
    sources: Sources,
    /// By path.
    loaded: BTreeMap<String, Loaded>,
}

#[derive(Default)]
struct Loaded {
    /// Its file, and all that a recipe requires.
    files: Sources,
    /// The last version that could be played.
    clip: Option<Arc<Clip>>,
    fault: Option<Fault>,
}

impl Listener {
    /// Takes the game's cues. A sound that cannot be played is reported to the game.
    pub fn hear(&mut self, game: &mut Game) -> Vec<Sound> {
        self.reload(game);
        let cues = game.take_cues();
        let view = cues.iter().any(|cue| cue.place.is_some()).then(|| game.in_view());
        let mut sounds: Vec<Sound> = Vec::new();
        for Cue { path, volume, pitch, place, holder } in cues {
            let loaded = self.loaded.entry(path.clone()).or_insert_with(|| {
                let mut loaded = Loaded::default();
                loaded.update(&path, &self.sources);
                loaded
            });
            loaded.fault.iter().for_each(|fault| game.report_sound(fault.clone()));
            let Some(clip) = loaded.clip.clone() else { continue };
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

    /// Takes in the sounds that have been saved, so that a mistake shows at once.
    pub fn reload(&mut self, game: &Game) {
        let sources = game.sources();
        if sources != self.sources {
            self.loaded.retain(|path, _| sources.get(path).is_some());
            for (path, loaded) in &mut self.loaded {
                loaded.update(path, &sources);
                loaded.fault.iter().for_each(|fault| game.report_sound(fault.clone()));
            }
        }
        self.sources = sources;
    }
}

impl Loaded {
    fn update(&mut self, path: &str, sources: &Sources) {
        let files = Bundle::gather(sources, path, 0).files;
        if let Some(file) = sources.get(path).filter(|_| files != self.files) {
            self.fault = Clip::load(file, sources).map(|clip| self.clip = Some(clip.into())).err();
            self.files = files;
        }
    }
}

/// The shares of a sound at `place` that reach the left ear and the right. It is at full strength
/// within half the view's width of the centre, and falls with the square of the distance beyond.
fn ears(place: DVec2, view: Bounds, rightward: DVec2) -> [f64; 2] {
    let offset = (place - view.centre()) / (view.size().x / 2.0).max(f64::EPSILON);
    let pan = SEPARATION * offset.dot(rightward).clamp(-1.0, 1.0);
    [1.0 - pan, 1.0 + pan].map(|share| share.min(1.0) / offset.length_squared().max(1.0))
}
