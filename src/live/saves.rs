//! What a live game puts on the disk when asked: a quick-save, and the tuned values.

use super::Live;
use super::quick_saves::QuickSaves;
use crate::error::Error;
use crate::message::Event;
use crate::replay::Recording;
use crate::source::Param;
use crate::storage::StorageFile;
use crate::watch::{self, Layers, LinkGuard};
use std::collections::BTreeSet;
use std::path::PathBuf;

pub struct Saves {
    pub quick: QuickSaves,
    kept_file: Option<PathBuf>,
    links: LinkGuard,
    /// The parameters that the player has set, as against a script, by the names used for them.
    /// They keep their values through a quick-load.
    tuned: BTreeSet<String>,
}

impl Saves {
    pub fn new(layers: Option<&Layers>, key: Option<String>) -> Self {
        let kept_file = layers.map(Layers::kept_file);
        let links = layers.map(Layers::links).unwrap_or_default();
        let quick = QuickSaves { folder: PathBuf::new(), key, links: links.clone() };
        Self { quick, kept_file, links, tuned: BTreeSet::new() }
    }

    pub fn note_tuned(&mut self, name: &str) {
        self.tuned.insert(name.to_owned());
    }

    fn is_tuned(&self, full_name: &str) -> bool {
        self.tuned.iter().any(|name| stands_for(name, full_name))
    }
}

/// Whether `name` is `full_name`, with or without its folder.
fn stands_for(name: &str, full_name: &str) -> bool {
    name == full_name || full_name.split_once('/').is_some_and(|(_, short)| name == short)
}

impl Live {
    pub fn quick_save(&mut self) {
        self.finish_seeking();
        match self.saves.quick.save(&self.game) {
            Ok(file) => self.tell(format!("Saved to {}", file.display())),
            Err(error) => self.warn(error),
        }
    }

    /// Goes back to the saved world, with the present code, tuned values and storage.
    /// It can be rewound.
    pub fn quick_load(&mut self) {
        match self.load() {
            Ok(file) => self.tell(format!("Loaded {}", file.display())),
            Err(error) => self.warn(error),
        }
    }

    /// Writes every live value, whoever set it, where the next start will read it.
    pub fn keep_values(&mut self) {
        let Some(file) = self.saves.kept_file.clone() else {
            return self.warn("this game has no folder to keep values in");
        };
        let params = self.game.params();
        let mut values = Vec::new();
        for (name, value) in self.game.live_values() {
            // A script may set a value outside the range, which the next start would refuse.
            let param = params.iter().find(|param| param.name == name);
            match param.and_then(|param| param.spec.accept(&value).err()) {
                Some(why) => self.warn(format!("{name} cannot be kept: it {why}")),
                None => values.push((name, value)),
            }
        }
        let count = if values.len() == 1 { "value" } else { "values" };
        let in_use = params.iter().map(|param| &param.name);
        let known: Vec<&String> = in_use.chain(values.iter().map(|(name, _)| name)).collect();
        let is_known = |name: &str| known.iter().any(|full_name| stands_for(name, full_name));
        let allowed = self.saves.links.check(&file);
        match allowed.and_then(|()| watch::keep_values(&file, &values, is_known)) {
            Ok(()) => self.tell(format!("Kept {} {count} in {}", values.len(), file.display())),
            Err(error) => self.warn(error),
        }
    }

    /// Gives the file that was loaded.
    fn load(&mut self) -> Result<PathBuf, Error> {
        let file = self.saves.quick.find(&self.game)?;
        let snapshot = Recording::open(&file)?.last_snapshot()?;
        self.start_afresh();
        let (sources, values) = (self.game.sources(), self.tuned_values());
        self.keep_storage(StorageFile::leave);
        let snapshot = snapshot.with_storage(&self.game.storage());
        self.history.load(&mut self.game, snapshot.into())?;
        // A file that only the save has stays, since its world may need it.
        let mut changes = self.game.sources().changes_to(&sources);
        changes.retain(|change| change.source.is_some());
        if !changes.is_empty() {
            self.edit(Event::Reload(changes));
        }
        let saved = self.tuned_values();
        for (name, _) in saved.iter().filter(|(name, _)| values.iter().all(|(n, _)| n != name)) {
            self.edit(Event::Set { name: name.clone(), value: None });
        }
        for (name, value) in values.into_iter().filter(|value| !saved.contains(value)) {
            self.edit(Event::Set { name, value: Some(value) });
        }
        Ok(file)
    }

    fn tuned_values(&self) -> Vec<(String, Param)> {
        self.game.live_values().into_iter().filter(|(name, _)| self.saves.is_tuned(name)).collect()
    }
}
