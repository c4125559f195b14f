//! The mix of a whole run, as a file.

use super::RATE;
use super::listener::Listener;
use super::mixer::Mixer;
use crate::draw::DrawContext;
use crate::files::AtomicFile;
use crate::game::Game;
use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

/// The format counts its bytes in 32 bits.
const MOST_HOURS: u64 = 6;
/// How often the `draw` hooks are run to find the camera, from which sounds are heard.
const LOOKS_A_SECOND: u64 = 20;

pub struct WavFile {
    file: AtomicFile,
    /// The header gives the length, and `file` may be a pipe, so the sound waits here.
    spool: BufWriter<File>,
    mixer: Mixer,
    ticks: u64,
    frames: u64,
    next_look: u64,
}

impl WavFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        let (file, spool) = (AtomicFile::create(path)?, BufWriter::new(tempfile::tempfile()?));
        Ok(Self { file, spool, mixer: Mixer::default(), ticks: 0, frames: 0, next_look: 0 })
    }

    /// Adds the tick that `game` has just run.
    pub fn add(&mut self, listener: &mut Listener, game: &mut Game) -> io::Result<()> {
        if self.frames >= self.next_look {
            game.draw(DrawContext::default());
            self.next_look = self.frames + u64::from(RATE) / LOOKS_A_SECOND;
        }
        self.mixer.play(listener.hear(game));
        self.ticks += 1;
        let end = (self.ticks as f64 * game.dt() * f64::from(RATE)).round() as u64;
        if end > MOST_HOURS * 3600 * u64::from(RATE) {
            return Err(io::Error::other(format!("a WAV file holds {MOST_HOURS} hours at most")));
        }
        let mut frames = vec![[0.0; 2]; end.saturating_sub(self.frames) as usize];
        self.frames = end;
        self.mixer.mix(&mut frames);
        let mut levels =
            frames.as_flattened().iter().map(|s| (s * f32::from(i16::MAX)).round() as i16);
        levels.try_for_each(|level| self.spool.write_all(&level.to_le_bytes()))
    }

    pub fn finish(mut self) -> io::Result<()> {
        let mut spool = self.spool.into_inner()?;
        spool.rewind()?;
        self.file.write_all(&header(self.frames as u32))?;
        io::copy(&mut spool, &mut self.file)?;
        self.file.commit()
    }
}

/// What comes before so many `frames` of 16-bit stereo.
fn header(frames: u32) -> Vec<u8> {
    const PCM: u16 = 1;
    const CHANNELS: u16 = 2;
    const FRAME_BYTES: u16 = CHANNELS * size_of::<i16>() as u16;
    let format = [
        [PCM, CHANNELS].map(u16::to_le_bytes).as_flattened(),
        [RATE, RATE * u32::from(FRAME_BYTES)].map(u32::to_le_bytes).as_flattened(),
        [FRAME_BYTES, i16::BITS as u16].map(u16::to_le_bytes).as_flattened(),
    ]
    .concat();
    let chunk = |name: &[u8; 4], bytes: usize| [*name, (bytes as u32).to_le_bytes()].concat();
    let data = frames as usize * usize::from(FRAME_BYTES);
    let inside =
        [b"WAVE".into(), chunk(b"fmt ", format.len()), format, chunk(b"data", data)].concat();
    [chunk(b"RIFF", inside.len() + data), inside].concat()
}
