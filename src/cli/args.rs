//! The flags that several commands share.

use super::{output, overwrite};
use crate::error::Error;
use crate::game::Setup;
use crate::message::Note;
use crate::source::{Param, Source};
use crate::storage::StorageFile;
use crate::track::ros::Start;
use crate::watch::{self, Layers};
use clap::Args;
use std::path::PathBuf;

/// Where scripts come from.
#[derive(Args, Clone, Default)]
pub struct ModArgs {
    /// A folder laid out like scripts/, or a zip of one; of several, the last wins
    #[arg(long = "mod", value_name = "DIR")]
    pub mods: Vec<PathBuf>,
    /// This program's path, if it is a packed game.
    #[arg(skip)]
    pub packed_in: Option<PathBuf>,
}

impl ModArgs {
    /// Reads the folders, and names them on stderr.
    pub fn open(&self) -> Result<Layers, Error> {
        let layers = self.open_quietly()?;
        layers.check_links()?;
        output::note(&layers.describe());
        Ok(layers)
    }

    /// For a caller that may add a game, and must then call [`Layers::check_links`].
    pub fn open_quietly(&self) -> Result<Layers, Error> {
        Ok(match self.packed_in {
            // A packed game is the same in any working folder, so it leaves `./scripts` alone.
            Some(_) => Layers::over(Layers::built_in().sources(), &self.mods)?,
            None => Layers::open(&self.mods)?,
        })
    }
}

/// Where a lap of a ROS map starts.
#[derive(Args, Clone, Copy, Default)]
pub struct StartArgs {
    /// Where a lap starts, on a track that is a ROS map [default: 0,0,0]
    #[arg(long, value_name = "X,Y,ANGLE", value_parser = Start::parse, allow_hyphen_values = true)]
    start: Option<Start>,
}

impl StartArgs {
    pub fn pose(self) -> Start {
        self.start.unwrap_or_default()
    }
}

/// Where `storage` is kept.
#[derive(Args, Clone, Default)]
pub struct StorageArgs {
    /// Keep the scripts' `storage` in this file
    #[arg(long = "storage", value_name = "FILE")]
    pub file: Option<PathBuf>,
}

impl StorageArgs {
    /// Opens the file, if one was named, and puts what it holds in `setup`.
    pub fn open(&self, setup: &mut Setup) -> Result<Option<StorageFile>, Error> {
        let Some(path) = &self.file else { return Ok(None) };
        overwrite::refuse(overwrite::origins(&setup.sources), &self.file)?;
        let (file, held, warning) = StorageFile::open(path)?;
        output::notes(warning.into_iter().map(Note::Warning).collect(), true);
        setup.storage = held;
        Ok(Some(file))
    }

    /// As [`Self::open`], but if no file was named it opens `usual`, in the user's data folder.
    /// Failing to open that one is only a warning.
    pub fn open_or_usual(
        &self,
        setup: &mut Setup,
        usual: Option<PathBuf>,
    ) -> Result<Option<StorageFile>, Error> {
        if self.file.is_some() {
            return self.open(setup);
        }
        let usual = Self { file: usual };
        Ok(usual.open(setup).unwrap_or_else(|why| {
            output::note(&format_args!("warning: {why}; nothing will be kept this time"));
            None
        }))
    }
}

/// A mod to be examined.
#[derive(Args)]
pub struct ExaminedMod {
    /// The mod's folder, or a zip of it
    #[arg(value_name = "DIR", default_value = ".")]
    pub folder: PathBuf,
    /// Another mod that it is laid over
    #[arg(long = "mod", value_name = "DIR")]
    mods: Vec<PathBuf>,
    #[command(flatten)]
    pub storage: StorageArgs,
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
}

impl ExaminedMod {
    /// All the files of a game with this mod on top, and those that are the mod's own.
    pub fn open(&self) -> Result<(Layers, Vec<Source>), Error> {
        let mods = self.mods.iter().chain([&self.folder]).cloned().collect();
        let layers = ModArgs { mods, packed_in: None }.open()?;
        let own = layers.top_mod_files();
        Ok((layers, own))
    }
}

/// What every command that starts a game takes.
#[derive(Args, Clone)]
pub struct GameArgs {
    #[command(flatten)]
    pub mods: ModArgs,
    /// Give a parameter a value, as in gravity.strength=3
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = Param::parse_setting)]
    pub values: Vec<(String, Param)>,
    #[command(flatten)]
    pub start: StartArgs,
    /// The seed of the scripts' random numbers
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Ticks a second
    #[arg(long, value_name = "N", default_value_t = Setup::DEFAULT_HZ)]
    pub hz: u32,
    /// Write a recording, for `carom replay`
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Look for saved files by polling, for folders that send no events
    #[arg(long)]
    pub poll: bool,
    #[command(flatten)]
    pub storage: StorageArgs,
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
}

impl GameArgs {
    /// The setup for `scene` on `track`. Each is a name, or a path that `layers` then watches.
    pub fn setup(
        &self,
        layers: &mut Layers,
        scene: &str,
        track: Option<&str>,
    ) -> Result<Setup, Error> {
        if scene.is_empty() {
            return Err("the scene's name is empty".into());
        }
        layers.map_start = self.start.pose();
        let scene = layers.resolve(watch::FileRole::Scene, scene)?;
        let track = track.map(|track| layers.resolve(watch::FileRole::Track, track)).transpose()?;
        Ok(Setup {
            track,
            seed: self.seed,
            hz: self.hz,
            kept: layers.kept_values()?,
            values: self.values.clone(),
            ..Setup::new(layers.sources(), &scene)
        })
    }
}
