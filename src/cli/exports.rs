//! The traces, pictures and sound that `run` and `replay` write.

use super::trace::Trace;
use crate::capture::{self, Clip};
use crate::error::Error;
use crate::files::writing;
use crate::game::Game;
use crate::sound::{Listener, WavFile};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct ExportArgs {
    /// Write every body's state at every tick
    #[arg(long, value_name = "FILE.csv")]
    trace: Option<PathBuf>,
    /// Write a picture of the last tick
    #[arg(long, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
    /// Write the whole run as an animation
    #[arg(long, value_name = "FILE.gif")]
    gif: Option<PathBuf>,
    /// Write the sound of the whole run
    #[arg(long, value_name = "FILE.wav")]
    sound: Option<PathBuf>,
}

impl ExportArgs {
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.trace, &self.screenshot, &self.gif, &self.sound].into_iter().flatten()
    }

    pub fn any(&self) -> bool {
        self.paths().count() > 0
    }
}

pub struct Exports<'a> {
    trace: Option<Trace<'a>>,
    clip: Option<(&'a Path, Clip)>,
    screenshot: Option<&'a Path>,
    wav: Option<(&'a Path, WavFile)>,
    /// `None` until the first [`Self::add`]. It runs even without `--sound`, to report bad sounds.
    listener: Option<Listener>,
}

impl<'a> Exports<'a> {
    pub fn create(args: &'a ExportArgs) -> Result<Self, Error> {
        let trace = args.trace.as_deref().map(Trace::create).transpose()?;
        let clip =
            args.gif.as_deref().map(|path| writing(path, Clip::create(path)).map(|c| (path, c)));
        let screenshot = args.screenshot.as_deref();
        let wav = args
            .sound
            .as_deref()
            .map(|path| writing(path, WavFile::create(path)).map(|w| (path, w)));
        Ok(Self {
            trace,
            clip: clip.transpose()?,
            screenshot,
            wav: wav.transpose()?,
            listener: None,
        })
    }

    /// To be called before the first tick, and after each.
    pub fn add(&mut self, game: &mut Game) -> Result<(), Error> {
        if let Some(trace) = &mut self.trace {
            trace.add(game)?;
        }
        if let Some((path, clip)) = &mut self.clip {
            writing(path, clip.capture(game))?;
        }
        match (&mut self.listener, &mut self.wav) {
            (Some(listener), Some((path, wav))) => writing(path, wav.add(listener, game))?,
            (Some(listener), None) => drop(listener.hear(game)),
            // The sounds of `setup` come with the first tick. Those before `--from` are left out.
            (None, _) if game.ticks() > 0 => drop(game.take_cues()),
            (None, _) => {}
        }
        self.listener.get_or_insert_default();
        Ok(())
    }

    pub fn finish(self, game: &mut Game) -> Result<(), Error> {
        if let Some((path, clip)) = self.clip {
            writing(path, clip.finish())?.into_iter().for_each(|fault| game.report_file(fault));
        }
        if let Some(path) = self.screenshot {
            let faults = writing(path, capture::screenshot(game, path))?;
            faults.into_iter().for_each(|fault| game.report_file(fault));
        }
        self.wav.map(|(path, wav)| writing(path, wav.finish())).transpose()?;
        self.trace.map_or(Ok(()), Trace::finish)
    }
}
