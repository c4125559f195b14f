//! Adding up the sounds that are playing.

use super::RATE;
use super::clip::Clip;
use std::sync::Arc;

/// Past this many, the faintest give way.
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
    /// In the clip's frames.
    position: f64,
    /// These follow the sound's.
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
        for sound in sounds.into_iter().filter(|sound| sound.clip.frames() > 0) {
            let is_held = sound.holder.is_some();
            // Where one script holds a sound several times, the calls keep their order.
            let same = |voice: &&mut Voice| voice.released && voice.sound.holder == sound.holder;
            match self.voices.iter_mut().filter(|_| is_held).find(same) {
                Some(voice) => (voice.sound, voice.released) = (sound, false),
                None => {
                    let gains = if is_held { [0.0; 2] } else { sound.gains };
                    self.voices.push(Voice { sound, position: 0.0, gains, released: false });
                }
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
    pub fn mix(&mut self, frames: &mut [[f32; 2]]) {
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
    /// A sound that plays once counts for less as it nears its end.
    fn strength(&self) -> f32 {
        let left = match self.sound.holder {
            _ if self.released => 0.0,
            Some(_) => 1.0,
            None => 1.0 - self.position / self.sound.clip.frames() as f64,
        };
        self.sound.gains[0].max(self.sound.gains[1]) * left as f32
    }

    /// Says whether it has more to play.
    fn add_to(&mut self, frames: &mut [[f32; 2]]) -> bool {
        let Sound { clip, gains, pitch, holder } = &self.sound;
        let (length, step) = (clip.frames(), pitch * f64::from(clip.rate) / f64::from(RATE));
        let target = if self.released { [0.0; 2] } else { *gains };
        for frame in frames {
            if self.position >= length as f64 {
                if holder.is_none() {
                    return false;
                }
                self.position %= length as f64;
            }
            let (number, fraction) = (self.position as usize, self.position.fract() as f32);
            let next =
                if holder.is_some() { (number + 1) % length } else { (number + 1).min(length - 1) };
            let (from, to) = (clip.frame(number), clip.frame(next));
            for side in 0..2 {
                self.gains[side] += (target[side] - self.gains[side]).clamp(-GLIDE, GLIDE);
                frame[side] += self.gains[side] * (from[side] + (to[side] - from[side]) * fraction);
            }
            self.position += step;
        }
        !(self.released && self.gains == [0.0; 2])
    }
}
