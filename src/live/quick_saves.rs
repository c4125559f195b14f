//! Where quick-saves go, so that no game's is ever written over by another's.
//!
//! Each game has its own file. `quicksave.carom` is a copy of the one that was saved last. If it is
//! a copy of none, it has been put there by the user or by a release that had only that one file.
//! Whose it is cannot be known, so it is there for any game to load, and is moved aside by a save.

use crate::error::Error;
use crate::files::{safe_name, writing};
use crate::game::Game;
use crate::replay::{self, Recording};
use crate::watch::LinkGuard;
use std::fs;
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::xxh3_64;

const LATEST: &str = "quicksave.carom";
/// The prefixes of keys: for Carom's own scenes, and for saves that have been moved aside.
const BUILT_IN: &str = "carom-";
const MOVED_ASIDE: &str = "old-";

/// A key for what is played from one `file`, such as a recording or a level in the editor.
pub fn key_for(kind: &str, file: &Path) -> String {
    let whole = std::path::absolute(file).unwrap_or_default();
    format!("{kind}-{:016x}", xxh3_64(whole.as_os_str().as_encoded_bytes()))
}

pub struct QuickSaves {
    /// Empty for the working folder.
    pub folder: PathBuf,
    /// `None` for Carom's own games.
    pub key: Option<String>,
    pub links: LinkGuard,
}

impl QuickSaves {
    /// Saves `game`, and gives the name of its own file.
    pub fn save(&self, game: &Game) -> Result<PathBuf, Error> {
        let (latest, own) = (self.folder.join(LATEST), self.own(game));
        self.links.check(&own)?;
        if self.is_unclaimed(&latest) {
            let mut names = (1_u64..).map(|number| self.path(&format!("{MOVED_ASIDE}{number}")));
            let aside = names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
            writing(&aside, fs::rename(&latest, &aside))?;
        }
        // In this order, a failure between the two leaves the newer save as the one that is loaded.
        replay::save(&latest, game)?;
        replay::save(&own, game)?;
        Ok(own)
    }

    /// The file that `game` is to load.
    pub fn find(&self, game: &Game) -> Result<PathBuf, Error> {
        let (latest, own) = (self.folder.join(LATEST), self.own(game));
        let found = if self.is_unclaimed(&latest) {
            Some(latest)
        } else if own.exists() {
            Some(own)
        } else {
            // Carom's own games are all in one menu, from which any of their saves can be loaded.
            let mut others = self.all(MOVED_ASIDE);
            if self.key.is_none() {
                others.extend(self.all(BUILT_IN));
            }
            let saved = |path: &PathBuf| path.metadata().and_then(|file| file.modified()).ok();
            others.into_iter().max_by_key(|path| (is_of_scene(path, game), saved(path)))
        };
        let file = found.ok_or("this game has no quick-save in the working folder")?;
        self.links.check(&file)?;
        Ok(file)
    }

    fn path(&self, key: &str) -> PathBuf {
        self.folder.join(format!("quicksave-{key}.carom"))
    }

    fn own(&self, game: &Game) -> PathBuf {
        let of_scene = || format!("{BUILT_IN}{}", safe_name(&game.scene()));
        self.path(&self.key.clone().unwrap_or_else(of_scene))
    }

    /// The saves whose keys start with `start`.
    fn all(&self, start: &str) -> Vec<PathBuf> {
        let start = format!("quicksave-{start}");
        let entries = fs::read_dir(Path::new(".").join(&self.folder)).into_iter().flatten();
        let names = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
        let saves = names.filter(|name| name.starts_with(&start) && name.ends_with(".carom"));
        saves.map(|name| self.folder.join(name)).filter(|path| path.is_file()).collect()
    }

    /// Whether there is something at `latest` that is not just a copy of a game's own save.
    fn is_unclaimed(&self, latest: &Path) -> bool {
        let Ok(file) = latest.symlink_metadata() else { return false };
        let is_original = |own: &PathBuf| {
            own.metadata().is_ok_and(|own| own.len() == file.len())
                && matches!((fs::read(own), fs::read(latest)), (Ok(a), Ok(b)) if a == b)
        };
        let aside = self.all(MOVED_ASIDE);
        !(file.is_file() && self.all("").iter().any(|own| !aside.contains(own) && is_original(own)))
    }
}

/// Whether `save` was made in the scene that `game` is in now.
fn is_of_scene(save: &Path, game: &Game) -> bool {
    let snapshot = Recording::open(save).and_then(|recording| recording.last_snapshot());
    let saved = snapshot.ok().and_then(|snapshot| Game::from_snapshot(&snapshot).ok());
    saved.is_some_and(|saved| saved.scene() == game.scene())
}
