//! Reading a sound file as stereo, a packet at a time. Only this file names symphonia.

use super::Frame;
use std::f32::consts::FRAC_1_SQRT_2;
use std::io::{Cursor, ErrorKind};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use symphonia::core::audio::{Channels, Position};
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;

/// In frames a second. It is limited because the cost of playing grows with it.
const HIGHEST_RATE: u32 = 768_000;
/// Damaged packets are passed over, but this many in a row end the sound.
const MOST_DAMAGED: usize = 100;

pub struct Decoder {
    file: Box<dyn FormatReader>,
    track: Track,
    /// The last packet's samples: one for each channel in turn, frame after frame.
    samples: Vec<f32>,
}

struct Track {
    id: u32,
    codec: Box<dyn AudioDecoder>,
    rate: u32,
    frames: Option<u64>,
}

impl Decoder {
    /// The format is told by the content, whatever the file's name.
    pub fn open(bytes: Arc<[u8]>) -> Result<Self, String> {
        let open = || {
            let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
            let (hint, format, tags) = Default::default();
            let file = symphonia::default::get_probe().probe(&hint, stream, format, tags)?;
            Ok(Self { track: Track::of(&*file)?, file, samples: Vec::new() })
        };
        without_panic(open).map_err(|error| explain(&error))
    }

    /// Frames a second.
    pub fn rate(&self) -> u32 {
        self.track.rate
    }

    /// How long the file says that it is, if it does.
    pub fn frames(&self) -> Option<u64> {
        self.track.frames
    }

    /// Adds the next few frames to `frames`. False at the end.
    pub fn read(&mut self, frames: &mut Vec<Frame>) -> Result<bool, String> {
        let mut damaged = 0;
        loop {
            match without_panic(|| self.read_packet(frames)) {
                Err(Error::DecodeError(_)) if damaged < MOST_DAMAGED => damaged += 1,
                // A file that was written to a pipe cannot say where it ends.
                Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => {
                    return Ok(false);
                }
                outcome => return outcome.map_err(|error| explain(&error)),
            }
        }
    }

    fn read_packet(&mut self, frames: &mut Vec<Frame>) -> Result<bool, Error> {
        let packet = match self.file.next_packet() {
            Ok(Some(packet)) if packet.track_id == self.track.id => packet,
            Ok(other) => return Ok(other.is_some()),
            // Ogg files may be joined end to end.
            Err(Error::ResetRequired) => {
                self.track = Track::of(&*self.file)?;
                return Ok(true);
            }
            Err(error) => return Err(error),
        };
        let decoded = self.track.codec.decode(&packet)?;
        let shares = shares(decoded.spec().channels());
        decoded.copy_to_vec_interleaved(&mut self.samples);
        frames.extend(self.samples.chunks_exact(shares.len()).map(|all| mixed(all, &shares)));
        Ok(true)
    }
}

/// Some sound-effect tools write a wrong RIFF length in a WAV file, which symphonia refuses. This
/// marks such a length as unknown, and leaves any other file as it is.
pub fn with_length_mended(file: &Arc<[u8]>) -> Arc<[u8]> {
    const UNKNOWN: [u8; 4] = [0xff; 4];
    match file.strip_prefix(b"RIFF").and_then(<[u8]>::split_first_chunk) {
        Some((&stated, rest))
            if ![UNKNOWN, (rest.len() as u32).to_le_bytes()].contains(&stated) =>
        {
            [b"RIFF", &UNKNOWN, rest].concat().into()
        }
        _ => file.clone(),
    }
}

impl Track {
    fn of(file: &dyn FormatReader) -> Result<Self, Error> {
        let silent = || Error::Unsupported("it holds no sound of a known kind");
        let track = file.default_track(TrackType::Audio).ok_or_else(silent)?;
        let params = track.codec_params.as_ref().and_then(|all| all.audio()).ok_or_else(silent)?;
        let rate = params.sample_rate.filter(|rate| (1..=HIGHEST_RATE).contains(rate));
        Ok(Self {
            id: track.id,
            rate: rate.ok_or(Error::Unsupported("its sample rate is not from 1 Hz to 768 kHz"))?,
            codec: symphonia::default::get_codecs()
                .make_audio_decoder(params, &Default::default())?,
            frames: track.num_frames,
        })
    }
}

/// How much of each channel goes to the left and to the right. Those beyond the front pair are at
/// half their power, as in ITU-R BS.775.
fn shares(channels: &Channels) -> Vec<Frame> {
    const LEFT: Position =
        Position::REAR_LEFT.union(Position::SIDE_LEFT).union(Position::FRONT_LEFT_CENTER);
    const RIGHT: Position =
        Position::REAR_RIGHT.union(Position::SIDE_RIGHT).union(Position::FRONT_RIGHT_CENTER);
    let share = |position: Position| match position {
        Position::FRONT_LEFT => [1.0, 0.0],
        Position::FRONT_RIGHT => [0.0, 1.0],
        _ if LEFT.contains(position) => [FRAC_1_SQRT_2, 0.0],
        _ if RIGHT.contains(position) => [0.0, FRAC_1_SQRT_2],
        _ => [FRAC_1_SQRT_2; 2],
    };
    match (channels, channels.count()) {
        (_, 0 | 1) => vec![[1.0; 2]],
        (Channels::Positioned(positions), 3..) => positions.iter().map(share).collect(),
        (_, count) => [[1.0, 0.0], [0.0, 1.0]].into_iter().cycle().take(count).collect(),
    }
}

fn mixed(samples: &[f32], shares: &[Frame]) -> Frame {
    let mut frame = [0.0; 2];
    for (sample, [left, right]) in samples.iter().zip(shares) {
        let sample = if sample.is_nan() { 0.0 } else { sample.clamp(-1.0, 1.0) };
        frame = [frame[0] + sample * left, frame[1] + sample * right];
    }
    frame
}

/// The library can panic on a damaged file.
fn without_panic<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(Error::Unsupported("it is damaged")))
}

fn explain(error: &Error) -> String {
    match error {
        Error::IoError(_) => "it is cut short".to_owned(),
        Error::Unsupported(why) | Error::DecodeError(why) => (*why).to_owned(),
        other => other.to_string(),
    }
}
