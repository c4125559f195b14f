//! Where a document is.

use super::model::Model;
use crate::source::{Source, Sources};
use std::path::PathBuf;

#[derive(Clone, Debug)]
pub struct Place {
    /// What a game calls the model.
    pub name: String,
    /// It need not exist.
    pub file: PathBuf,
}

impl Place {
    /// The first of `NAME_label`, `NAME_label2` and so on that is free.
    pub(super) fn beside(&self, label: &str) -> Self {
        let [stem, ending] = [self.file.file_stem(), self.file.extension()]
            .map(|part| part.unwrap_or_default().display());
        let numbers = std::iter::once(String::new()).chain((2_u64..).map(|n| n.to_string()));
        let mut places = numbers.map(|number| Self {
            name: format!("{}_{label}{number}", self.name),
            file: self.file.with_file_name(format!("{stem}_{label}{number}.{ending}")),
        });
        places.find(|place| place.file.symlink_metadata().is_err()).unwrap_or_else(|| self.clone())
    }

    /// `text` as one of the game's files.
    pub(super) fn source<M: Model>(&self, text: &str, sources: &Sources) -> Source {
        let (path, origin) = (M::path(&self.name), self.file.display().to_string());
        let below = sources.get(&path).and_then(|file| file.below.clone());
        Source { below, ..Source::new(&path, &origin, text) }
    }
}
