//! Adding up the sounds that are playing.

use super::clip::{Clip, Playhead};
use super::{Frame, RATE};
use std::sync::Arc;

/// Past this many, the faintest are dropped.
pub const MOST_VOICES: usize = 32;
/// The most that a voice's gain changes in a frame: a jump would be heard as a click.
const GLIDE: f32 = 1.0 / (0.01 * RATE as f32);
/// How much of its gain the limiter wins back in a frame, once the mix is quiet enough.
const RECOVERY: f32 = 1.0 / (0.2 * RATE as f32);

/// A clip, and how it is to be played.
pub struct Sound {
    pub clip: Arc<Clip>,
    /// For the left and the right.
    pub gains: [f32; 2],
    pub pitch: f64,
    /// What tells a held sound from others, from one tick to the next.
    pub holder: Option<(String, u64)>,
}

struct Voice {
    sound: Sound,
    playhead: Playhead,
    /// The clip's frames on either side of the present moment. `None` is past its end.
    around: [Option<Frame>; 2],
    /// How far the present is past the first of them, in frames.
    fraction: f64,
    /// The present gains, which ramp toward those of `sound`.
    gains: [f32; 2],
    /// It is fading out, and then ends.
    released: bool,
}

#[derive(Default)]
pub struct Mixer {
    voices: Vec<Voice>,
    /// The share by which the whole mix is turned down, so that it stays within -1 to 1.
    reduction: f32,
}

impl Mixer {
    /// Takes one tick's sounds. A held one that is not among them stops.
    pub fn play(&mut self, sounds: Vec<Sound>) {
        self.voices.iter_mut().for_each(|voice| voice.released |= voice.sound.holder.is_some());
        for sound in sounds {
            let is_held = sound.holder.is_some();
            // Where one script holds a sound several times, the calls keep their order.
            let same = |voice: &&mut Voice| voice.released && voice.sound.holder == sound.holder;
            match self.voices.iter_mut().filter(|_| is_held).find(same) {
                Some(voice) if Arc::ptr_eq(&voice.sound.clip, &sound.clip) => {
                    (voice.sound, voice.released) = (sound, false);
                }
                // Its file has been saved.
                Some(voice) => *voice = Voice::new(voice.gains, sound),
                None if is_held => self.voices.push(Voice::new([0.0; 2], sound)),
                None => self.voices.push(Voice::new(sound.gains, sound)),
            }
        }
        (MOST_VOICES..self.voices.len()).for_each(|_| self.drop_faintest());
    }

    fn drop_faintest(&mut self) {
        let strengths = self.voices.iter().map(Voice::strength).enumerate().rev();
        if let Some((faintest, _)) = strengths.min_by(|(_, a), (_, b)| a.total_cmp(b)) {
            self.voices.remove(faintest);
        }
    }

    /// Stops everything.
    pub fn hush(&mut self) {
        self.voices.iter_mut().for_each(|voice| voice.released = true);
    }

    /// Writes the next frames.
    pub fn mix(&mut self, frames: &mut [Frame]) {
        frames.fill([0.0; 2]);
        self.voices.retain_mut(|voice| voice.add_to(frames));
        for frame in frames {
            let peak = frame[0].abs().max(frame[1].abs()).max(1.0);
            self.reduction = (self.reduction - RECOVERY).max(1.0 - 1.0 / peak);
            *frame = frame.map(|sample| sample * (1.0 - self.reduction));
        }
    }
}

impl Voice {
    fn new(gains: [f32; 2], sound: Sound) -> Self {
        let playhead = Playhead::new(sound.clip.clone());
        // The first mix fills `around`, so a voice that is dropped before then decodes nothing.
        Self { sound, playhead, around: [None; 2], fraction: 2.0, gains, released: false }
    }

    /// A sound that plays once counts for less as it nears its end.
    fn strength(&self) -> f32 {
        let left = match self.sound.holder {
            _ if self.released => 0.0,
            Some(_) => 1.0,
            None => self.playhead.share_left(),
        };
        self.sound.gains[0].max(self.sound.gains[1]) * left as f32
    }

    /// Says whether it has more to play.
    fn add_to(&mut self, frames: &mut [Frame]) -> bool {
        let step = self.sound.pitch * f64::from(self.sound.clip.rate) / f64::from(RATE);
        let target = if self.released { [0.0; 2] } else { self.sound.gains };
        for frame in frames {
            while self.fraction >= 1.0 {
                self.around = [self.around[1], self.next_frame()];
                self.fraction -= 1.0;
            }
            let [Some(from), to] = self.around else { return false };
            let (to, fraction) = (to.unwrap_or(from), self.fraction as f32);
            for side in 0..2 {
                self.gains[side] += (target[side] - self.gains[side]).clamp(-GLIDE, GLIDE);
                frame[side] += self.gains[side] * (from[side] + (to[side] - from[side]) * fraction);
            }
            self.fraction += step;
        }
        !(self.released && self.gains == [0.0; 2])
    }

    /// A held sound loops.
    fn next_frame(&mut self) -> Option<Frame> {
        let next = self.playhead.next();
        if next.is_some() || self.sound.holder.is_none() {
            return next;
        }
        self.playhead.rewind();
        self.playhead.next()
    }
}
