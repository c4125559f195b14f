//! The traces and pictures that `run` and `replay` write.

use super::output;
use super::trace::Trace;
use crate::capture::{self, Clip};
use crate::error::Error;
use crate::files::writing;
use crate::game::Game;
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
}

impl ExportArgs {
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.trace, &self.screenshot, &self.gif].into_iter().flatten()
    }

    pub fn any(&self) -> bool {
        self.paths().count() > 0
    }
}

pub struct Exports<'a> {
    trace: Option<Trace<'a>>,
    clip: Option<(&'a Path, Clip)>,
    screenshot: Option<&'a Path>,
}

impl<'a> Exports<'a> {
    pub fn create(args: &'a ExportArgs) -> Result<Self, Error> {
        let trace = args.trace.as_deref().map(Trace::create).transpose()?;
        let clip =
            args.gif.as_deref().map(|path| writing(path, Clip::create(path)).map(|c| (path, c)));
        let screenshot = args.screenshot.as_deref();
        Ok(Self { trace, clip: clip.transpose()?, screenshot })
    }

    /// To be called before the first tick, and after each.
    pub fn add(&mut self, game: &mut Game) -> Result<(), Error> {
        if let Some(trace) = &mut self.trace {
            trace.add(game)?;
        }
        if let Some((path, clip)) = &mut self.clip {
            writing(path, clip.capture(game))?;
        }
        Ok(())
    }

    pub fn finish(self, game: &mut Game) -> Result<(), Error> {
        if let Some((path, clip)) = self.clip {
            writing(path, clip.finish())?.iter().for_each(output::error);
        }
        if let Some(path) = self.screenshot {
            writing(path, capture::screenshot(game, path))?.iter().for_each(output::error);
        }
        self.trace.map_or(Ok(()), Trace::finish)
    }
}
