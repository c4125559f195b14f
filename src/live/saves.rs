//! What a live game puts on the disk when asked: a quick-save, and the tuned values.

use super::Live;
use crate::message::Event;
use crate::replay::{self, Recording};
use crate::source::Param;
use crate::watch::{self, Layers};
use std::collections::BTreeSet;
use std::path::PathBuf;

/// In the working folder.
const QUICK_SAVE: &str = "quicksave.carom";

pub struct Saves {
    pub quick_save: PathBuf,
    kept_file: Option<PathBuf>,
    /// The parameters that the player has set, as against a script, by the names used for them.
    tuned: BTreeSet<String>,
}

impl Saves {
    pub fn new(layers: Option<&Layers>) -> Self {
        let kept_file = layers.map(Layers::kept_file);
        Self { quick_save: QUICK_SAVE.into(), kept_file, tuned: BTreeSet::new() }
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
        match replay::save(&self.saves.quick_save, &self.game) {
            Ok(()) => self.tell(format!("Saved to {}", self.saves.quick_save.display())),
            Err(error) => self.complain(error),
        }
    }

    /// Goes back to the saved world, with the present code and tuned values. It can be rewound.
    pub fn quick_load(&mut self) {
        match self.load() {
            Ok(()) => self.tell(format!("Loaded {}", self.saves.quick_save.display())),
            Err(error) => self.complain(error),
        }
    }

    /// Writes the tuned values where the next start will read them.
    pub fn keep_values(&mut self) {
        let Some(file) = self.saves.kept_file.clone() else {
            return self.complain("this game has no folder to keep values in");
        };
        let values = self.tuned_values();
        let count = if values.len() == 1 { "value" } else { "values" };
        let in_use = self.game.params().into_iter().map(|param| param.name);
        let known: Vec<String> =
            in_use.chain(values.iter().map(|(name, _)| name.clone())).collect();
        let is_known = |name: &str| known.iter().any(|full_name| stands_for(name, full_name));
        match watch::keep_values(&file, &values, is_known) {
            Ok(()) => self.tell(format!("Kept {} {count} in {}", values.len(), file.display())),
            Err(error) => self.complain(error),
        }
    }

    fn load(&mut self) -> Result<(), replay::Error> {
        let snapshot = Recording::open(&self.saves.quick_save)?.last_snapshot()?;
        self.start_afresh();
        let (sources, values) = (self.game.sources(), self.tuned_values());
        self.history.load(&mut self.game, snapshot)?;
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
        Ok(())
    }

    fn tuned_values(&self) -> Vec<(String, Param)> {
        self.game.live_values().into_iter().filter(|(name, _)| self.saves.is_tuned(name)).collect()
    }
}
