//! Reading a mod's manifest, in a game of its own.

use super::{Game, Setup};
use crate::message::Fault;
use crate::source::{Source, Sources};

pub use crate::script::{Manifest, Presentation};

impl Manifest {
    /// What `file` says. `sources` are the files of the game that it describes.
    pub fn read(file: Source, mut sources: Sources) -> Result<Self, Fault> {
        let (path, origin) = (file.path.clone(), file.origin.clone());
        sources.stack(file);
        match Game::new(Setup::new(sources, "")) {
            Ok(game) => Self::load(&game.code.loader, &path),
            Err(why) => {
                Err(Fault { file: path, origin, message: why.to_string(), ..Fault::default() })
            }
        }
    }
}
