//! Players: Carom, built for another kind of machine.

use super::program::{is_for_windows, is_this_release};
use super::reading;
use crate::error::Error;
use crate::files;
use crate::watch::Contents;
use std::fs;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Machine {
    Web,
    Windows,
}

impl Machine {
    /// What `.ci/player` calls it, and the player's files. The program itself is the first.
    fn layout(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::Web => ("web", &["carom.wasm", "carom.js"]),
            Self::Windows => ("windows", &["carom.exe"]),
        }
    }

    /// Where the player's files are, by their names. It is at `given`, which is its folder or its
    /// program, or else where `.ci/player` leaves it.
    pub fn player_paths(self, given: Option<&Path>) -> Vec<(&'static str, PathBuf)> {
        let (machine, names) = self.layout();
        let usual = || files::data_folder().unwrap_or_default().join("players").join(machine);
        let place = given.map_or_else(usual, Path::to_owned);
        let path_of = |name: &str| match place.is_file() {
            true if name == names[0] => place.clone(),
            true => place.with_file_name(name),
            false => place.join(name),
        };
        names.iter().map(|&name| (name, path_of(name))).collect()
    }

    /// The player's files, if it is of this release.
    pub fn player(self, given: Option<&Path>) -> Result<Contents, Error> {
        let (machine, names) = self.layout();
        let paths = self.player_paths(given);
        let refusal = |why: &dyn std::fmt::Display| {
            format!(
                "{why}. To make the player, run `.ci/player {machine}` in the source that this \
                 Carom was built from; --player names one that is elsewhere"
            )
        };
        let mut player = Contents::new();
        for (name, path) in &paths {
            let bytes = reading(path, fs::read(path)).map_err(|error| refusal(&error))?;
            player.insert((*name).to_owned(), bytes);
        }
        let (program, path) = (&player[names[0]], paths[0].1.display());
        let suits = match self {
            Self::Web => program.starts_with(b"\0asm"),
            Self::Windows => is_for_windows(program),
        };
        if !suits {
            Err(refusal(&format_args!("{path} is not a {machine} player")).into())
        } else if !is_this_release(program) {
            Err(refusal(&format_args!("{path} is not the player of this release")).into())
        } else {
            Ok(player)
        }
    }
}
