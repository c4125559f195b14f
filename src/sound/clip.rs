//! One sound, ready to play.

use super::decoder::{Decoder, with_length_mended};
use super::{Frame, RATE};
use crate::decoded::{NoRoom, Reservation};
use crate::game::Game;
use crate::message::Fault;
use crate::source::{Content, Source, Sources};
use std::sync::Arc;

/// A file of more frames than this, which is five or six seconds, is decoded as it plays.
pub const LONGEST_WHOLE: usize = 1 << 18;

pub struct Clip {
    /// Frames a second.
    pub rate: u32,
    pub(super) form: Form,
}

pub(super) enum Form {
    Whole { frames: Vec<Frame>, _room: Reservation },
    Streamed { file: Arc<[u8]>, frames: Option<u64> },
}

impl Clip {
    /// `sources` are for what a recipe requires.
    pub fn load(file: &Source, sources: &Sources) -> Result<Self, Fault> {
        let loaded = match &file.content {
            Content::Text(_) => {
                let samples = Game::render_recipe(sources, &file.path, RATE)?;
                let frames = samples.into_iter().map(|sample| [sample; 2]).collect();
                Self::whole(frames, RATE).map_err(|why| why.to_string())
            }
            Content::Unreadable(why) => Err(why.clone()),
            Content::Bytes(bytes) => Self::decode(with_length_mended(bytes)).map_err(|why| {
                format!("this cannot be played, as WAV, Ogg Vorbis, FLAC and MP3 can: {why}")
            }),
        };
        loaded.map_err(|why| Fault::of_file(file, why))
    }

    fn whole(mut frames: Vec<Frame>, rate: u32) -> Result<Self, NoRoom> {
        frames.shrink_to_fit();
        let _room = Reservation::new(size_of_val(&frames[..]))?;
        Ok(Self { rate, form: Form::Whole { frames, _room } })
    }

    fn decode(file: Arc<[u8]>) -> Result<Self, String> {
        let mut decoder = Decoder::open(file.clone())?;
        let (rate, stated) = (decoder.rate(), decoder.frames());
        let streamed = Self { rate, form: Form::Streamed { file, frames: stated } };
        // If the header says that it is long, decode only enough to show that it can be played.
        let enough = if stated > Some(LONGEST_WHOLE as u64) { 0 } else { LONGEST_WHOLE };
        let mut frames = Vec::new();
        while decoder.read(&mut frames)? {
            if frames.len() > enough {
                return Ok(streamed);
            }
        }
        if frames.is_empty() && stated != Some(0) {
            return Err("it is cut short, or damaged throughout".to_owned());
        }
        Ok(Self::whole(frames, rate).unwrap_or(streamed))
    }
}

/// A place in a clip, which only moves forward.
pub struct Playhead {
    clip: Arc<Clip>,
    /// How many frames it has passed.
    passed: usize,
    /// For a streamed clip that has begun: its decoder, and the unplayed frames in reverse order.
    stream: Option<(Decoder, Vec<Frame>)>,
}

impl Playhead {
    pub fn new(clip: Arc<Clip>) -> Self {
        Self { clip, passed: 0, stream: None }
    }

    pub fn rewind(&mut self) {
        (self.passed, self.stream) = (0, None);
    }

    /// The share of the clip that is still to come, or 1 if its length is not known.
    pub fn share_left(&self) -> f64 {
        let length = match &self.clip.form {
            Form::Whole { frames, .. } => frames.len() as f64,
            Form::Streamed { frames, .. } => frames.map_or(f64::INFINITY, |count| count as f64),
        };
        (1.0 - self.passed as f64 / length).max(0.0)
    }
}

impl Iterator for Playhead {
    type Item = Frame;

    fn next(&mut self) -> Option<Frame> {
        let frame = match &self.clip.form {
            Form::Whole { frames, .. } => *frames.get(self.passed)?,
            Form::Streamed { file, .. } => {
                let (decoder, in_hand) = match &mut self.stream {
                    Some(stream) => stream,
                    none => none.insert((Decoder::open(file.clone()).ok()?, Vec::new())),
                };
                while in_hand.is_empty() && decoder.read(in_hand) == Ok(true) {
                    in_hand.reverse();
                }
                in_hand.pop()?
            }
        };
        self.passed += 1;
        Some(frame)
    }
}
