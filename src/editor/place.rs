//! Where a document is.

use super::draft::Draft;
use super::model::Model;
use crate::source::{Source, Sources, level_path};
use crate::watch::{LinkGuard, is_ignored};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub struct Place {
    /// What a game calls the model.
    pub name: String,
    /// It need not exist.
    pub file: PathBuf,
    /// Where histories are kept. With none, undo ends with the editor.
    pub histories: Option<PathBuf>,
    pub links: LinkGuard,
}

impl Place {
    pub fn new(name: &str, file: &Path) -> Self {
        Self {
            name: name.to_owned(),
            file: file.to_owned(),
            histories: None,
            links: LinkGuard::default(),
        }
    }

    /// The place of the level `name`, in the mod at `folder`.
    pub fn of_level(name: &str, folder: &Path) -> Result<Self, String> {
        let is_odd = |letter: char| letter.is_control() || letter == '\\';
        if name.split('/').any(|part| part.is_empty() || is_ignored(part) || part.contains(is_odd))
        {
            return Err(format!("a level cannot be called '{}'", name.escape_debug()));
        }
        Ok(Self::new(name, &folder.join(level_path(name))))
    }

    /// The folder of the mod that a level is in.
    pub(super) fn mod_folder(&self) -> &Path {
        self.file.ancestors().nth(1 + self.name.split('/').count()).unwrap_or(".".as_ref())
    }

    /// The first of `NAME_label`, `NAME_label2` and so on that is free.
    pub(super) fn beside(&self, label: &str) -> Self {
        let [stem, ending] = [self.file.file_stem(), self.file.extension()]
            .map(|part| part.unwrap_or_default().display());
        let numbers = std::iter::once(String::new()).chain((2_u64..).map(|n| n.to_string()));
        let mut places = numbers.map(|number| Self {
            name: format!("{}_{label}{number}", self.name),
            file: self.file.with_file_name(format!("{stem}_{label}{number}.{ending}")),
            ..self.clone()
        });
        let is_free = |path: &Path| path.symlink_metadata().is_err();
        places
            .find(|place| is_free(&place.file) && is_free(&Draft::path_for(&place.file)))
            .unwrap_or_else(|| self.clone())
    }

    /// Fails if a symbolic link takes the file or its draft outside the mods.
    pub(super) fn check_links(&self) -> Result<(), String> {
        let files = [&self.file, &Draft::path_for(&self.file)];
        files.iter().try_for_each(|file| self.links.check(file)).map_err(|why| why.to_string())
    }

    /// `text` as one of the game's files.
    pub(super) fn source<M: Model>(&self, text: &str, sources: &Sources) -> Source {
        let (path, origin) = (M::path(&self.name), self.file.display().to_string());
        let below = sources.get(&path).and_then(|file| file.below.clone());
        Source { below, ..Source::new(&path, &origin, text) }
    }
}
