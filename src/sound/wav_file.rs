//! The mix of a whole run, as a file.

use super::RATE;
use super::listener::Listener;
use super::mixer::Mixer;
use crate::draw::DrawContext;
use crate::files::AtomicFile;
use crate::game::Game;
use hound::{SampleFormat, WavSpec, WavWriter};
use std::fs::File;
use std::io::{self, BufWriter, Seek};
use std::path::Path;

const SPEC: WavSpec = WavSpec {
    channels: 2,
    sample_rate: RATE,
    bits_per_sample: 16,
    sample_format: SampleFormat::Int,
};
/// The format counts its bytes in 32 bits.
const MOST_HOURS: u64 = 6;
/// How many times in a second of the game its camera is looked for.
const LOOKS_A_SECOND: u64 = 20;

pub struct WavFile {
    file: AtomicFile,
    /// The header is written last, and `file` may be a pipe, so the sound waits here.
    spool: File,
    writer: WavWriter<BufWriter<File>>,
    mixer: Mixer,
    ticks: u64,
    frames: u64,
    next_look: u64,
}

impl WavFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        let (file, spool) = (AtomicFile::create(path)?, tempfile::tempfile()?);
        let writer = WavWriter::new(BufWriter::new(spool.try_clone()?), SPEC);
        let (writer, mixer) = (writer.map_err(io::Error::other)?, Mixer::default());
        Ok(Self { file, spool, writer, mixer, ticks: 0, frames: 0, next_look: 0 })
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
        levels.try_for_each(|level| self.writer.write_sample(level)).map_err(io::Error::other)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.writer.finalize().map_err(io::Error::other)?;
        self.spool.rewind()?;
        io::copy(&mut self.spool, &mut self.file)?;
        self.file.commit()
    }
}
