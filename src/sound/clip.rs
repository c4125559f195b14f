//! One sound, decoded.

use super::RATE;
use crate::game::Game;
use crate::message::Fault;
use crate::source::{Content, Source, Sources};
use hound::{SampleFormat, WavReader};
use lewton::inside_ogg::OggStreamReader;
use std::error::Error;
use std::io::Cursor;
use std::panic::catch_unwind;

/// Six minutes of stereo at 48,000 frames a second.
const MOST_SAMPLES: usize = 6 * 60 * 2 * 48_000;

pub struct Clip {
    /// A sample for each channel in turn, frame after frame.
    samples: Vec<f32>,
    channels: usize,
    /// Frames a second.
    pub rate: u32,
}

type Decoded = Result<Clip, Box<dyn Error + Send + Sync>>;

impl Clip {
    /// `sources` are for what a recipe requires.
    pub fn load(file: &Source, sources: &Sources) -> Result<Self, Fault> {
        let decoded = match &file.content {
            Content::Text(_) => {
                let samples = Game::render_recipe(sources, &file.path, RATE)?;
                return Ok(Self { samples, channels: 1, rate: RATE });
            }
            Content::Unreadable(why) => Err(why.as_str().into()),
            Content::Bytes(bytes) if file.path.ends_with(".wav") => wav(bytes),
            Content::Bytes(bytes) => {
                catch_unwind(|| ogg(bytes)).unwrap_or_else(|_| Err("it is damaged".into()))
            }
        };
        decoded.map_err(|why| Fault {
            file: file.path.clone(),
            origin: file.origin.clone(),
            line: 1,
            message: format!("this cannot be played, as PCM WAV or Ogg Vorbis can: {why}"),
            ..Fault::default()
        })
    }

    fn new(mut samples: Vec<f32>, channels: usize, rate: u32) -> Decoded {
        if samples.len() > MOST_SAMPLES {
            return Err(format!("a sound has a limit of {MOST_SAMPLES} samples").into());
        }
        if channels == 0 || rate == 0 {
            return Err("it has no channels or no sample rate".into());
        }
        for sample in &mut samples {
            *sample = if sample.is_nan() { 0.0 } else { sample.clamp(-1.0, 1.0) };
        }
        Ok(Self { samples, channels, rate })
    }

    pub fn frames(&self) -> usize {
        self.samples.len() / self.channels
    }

    /// The left and the right. Further channels are not played.
    pub fn frame(&self, number: usize) -> [f32; 2] {
        let first = number * self.channels;
        [self.samples[first], self.samples[first + usize::from(self.channels > 1)]]
    }
}

fn wav(bytes: &[u8]) -> Decoded {
    let mut reader = WavReader::new(bytes)?;
    let spec = reader.spec();
    let samples: Result<Vec<f32>, _> = match spec.sample_format {
        SampleFormat::Float => reader.samples().collect(),
        SampleFormat::Int => {
            let full = 2_f32.powi(i32::from(spec.bits_per_sample) - 1);
            reader.samples().map(|sample| sample.map(|level: i32| level as f32 / full)).collect()
        }
    };
    Clip::new(samples?, spec.channels.into(), spec.sample_rate)
}

fn ogg(bytes: &[u8]) -> Decoded {
    let mut reader = OggStreamReader::new(Cursor::new(bytes))?;
    let (channels, rate) = (reader.ident_hdr.audio_channels, reader.ident_hdr.audio_sample_rate);
    let mut samples = Vec::new();
    while samples.len() <= MOST_SAMPLES
        && let Some(packet) = reader.read_dec_packet_itl()?
    {
        samples.extend(packet.into_iter().map(|level| f32::from(level) / -f32::from(i16::MIN)));
    }
    Clip::new(samples, channels.into(), rate)
}
