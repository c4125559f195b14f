//! A model and its file. Neither is ever lost to the other:
//!
//! - Work that is not saved is in a [`Draft`], which the next start takes up.
//! - The file is read before it is written. What has changed in it is merged with the unsaved work;
//!   if the two clash, the file wins and the unsaved work goes to a file of its own.
//! - A file that holds more than the editor would write is never replaced.

use super::draft::Draft;
use super::history::History;
use super::model::{Model, Reading};
use super::place::Place;
use crate::files::write_atomic;
use crate::live::Announcement;
use crate::source::{Content, Sources};
use std::path::Path;
use std::{fs, io};

pub struct Document<M> {
    place: Place,
    pub(super) history: History<M>,
    /// The file's text when it was last read or written, if there was a file.
    text: Option<String>,
    /// The last model that the file was seen to hold, and the text that held it.
    saved: (M, String),
    /// Why the file must not be replaced.
    obstacle: Option<String>,
    /// The draft's work and base.
    drafted: Option<(M, M)>,
    pub(super) news: Vec<Announcement>,
}

impl<M: Model> Document<M> {
    /// If there is no file at `place`, it is made: from the game's own of that name, if there is one.
    pub fn open(place: Place, sources: &Sources) -> Result<Self, String> {
        let read = |text: &str| M::read(place.source::<M>(text, sources), sources);
        let text = match read_text::<M>(&place.file)? {
            Some(text) => text,
            None => {
                let shipped = sources.get(&M::path(&place.name)).and_then(|file| file.text().ok());
                let shipped =
                    shipped.filter(|text| !text.trim().is_empty()).map(read).transpose()?;
                let text = shipped.map_or_else(M::blank, |reading| reading.model).write();
                write_text(&place.file, &text).map(|()| text)?
            }
        };
        let Reading { model, left_out } = read(&text)?;
        let mut document = Self {
            history: History::new(model.clone()),
            saved: (model, text.clone()),
            text: Some(text),
            obstacle: left_out.map(would_lose),
            place,
            drafted: None,
            news: Vec::new(),
        };
        document.tell_of_obstacle();
        if let Err(why) = document.recover(sources) {
            let draft = Draft::path_for(&document.place.file);
            let advice = "it holds unsaved work, so move it away or delete it to go on";
            return Err(format!("cannot use {}: {why}; {advice}", draft.display()));
        }
        Ok(document)
    }

    pub fn place(&self) -> &Place {
        &self.place
    }

    pub fn model(&self) -> &M {
        self.history.present()
    }

    pub fn is_unsaved(&self) -> bool {
        *self.model() != self.saved.0
    }

    /// Why it can only be saved as a copy, to follow the file's name.
    pub fn obstacle(&self) -> Option<&str> {
        self.obstacle.as_deref()
    }

    /// Takes in whatever has been done to the file, as a step that can be undone. Says whether
    /// anything had.
    pub fn look_at_file(&mut self, sources: &Sources) -> bool {
        let text = match read_text::<M>(&self.place.file) {
            Ok(text) if text == self.text => return false,
            Ok(text) => text,
            Err(why) => {
                (self.text, self.obstacle) = (None, Some(format!("cannot be read: {why}")));
                return true;
            }
        };
        (self.text, self.obstacle) = (text.clone(), None);
        let Some(text) = text else { return true };
        match self.read(&text, sources) {
            Ok(Reading { model, left_out }) => {
                self.obstacle = left_out.map(would_lose);
                let (base, _) = std::mem::replace(&mut self.saved, (model, text));
                self.merge(&base, self.model().clone(), sources);
            }
            Err(why) => self.obstacle = Some(format!("no longer loads: {why}")),
        }
        self.tell_of_obstacle();
        true
    }

    pub fn save(&mut self, sources: &Sources) {
        let name = self.place.file.display().to_string();
        let outcome = match (self.look_at_file(sources), &self.obstacle) {
            (_, Some(_)) => Err(format!("{name} was left as it is; save a copy instead")),
            (true, _) if self.text.is_some() => {
                Err(format!("{name} has just been changed; look, and then save again"))
            }
            _ => self.write(),
        };
        self.announce(outcome.map(|()| format!("saved {name}")));
    }

    /// Saves under a new name, and goes on with that file.
    pub fn save_copy(&mut self) {
        let copy = self.place.beside("copy");
        let text = self.model().write();
        let outcome = write_text(&copy.file, &text).map(|()| {
            // If it stays, it is only offered again.
            let _ = Draft::remove(&self.place.file);
            (self.saved, self.text) = ((self.model().clone(), text.clone()), Some(text));
            (self.place, self.obstacle, self.drafted) = (copy, None, None);
            format!("saved {}, which you are now editing", self.place.file.display())
        });
        self.announce(outcome);
    }

    /// Brings the draft up to date: there is one just while there is unsaved work.
    pub fn keep_draft(&mut self) -> Result<(), String> {
        let wanted = self.is_unsaved().then(|| (self.model().clone(), self.saved.0.clone()));
        if wanted == self.drafted {
            return Ok(());
        }
        let file = &self.place.file;
        let outcome = match &wanted {
            Some((model, base)) => make_folder_of(file)
                .and_then(|()| Draft::new(base.write(), model.write()).write(file)),
            None => Draft::remove(file),
        };
        outcome
            .map_err(|why| format!("cannot keep unsaved work beside {}: {why}", file.display()))?;
        self.drafted = wanted;
        Ok(())
    }

    fn read(&self, text: &str, sources: &Sources) -> Result<Reading<M>, String> {
        M::read(self.place.source::<M>(text, sources), sources)
    }

    fn write(&mut self) -> Result<(), String> {
        // A file that was laid out by hand stays so until something in it changes.
        let text = if self.is_unsaved() { self.model().write() } else { self.saved.1.clone() };
        if self.text.as_ref() != Some(&text) {
            write_text(&self.place.file, &text)?;
        }
        (self.saved, self.text) = ((self.model().clone(), text.clone()), Some(text));
        Ok(())
    }

    fn recover(&mut self, sources: &Sources) -> Result<(), String> {
        let Some(draft) = Draft::read(&self.place.file)? else { return Ok(()) };
        let [base, unsaved] = [draft.base, draft.text].map(|text| self.read(&text, sources));
        let (base, unsaved) = (base?.model, unsaved?.model);
        self.drafted = Some((unsaved.clone(), base.clone()));
        self.merge(&base, unsaved, sources);
        if self.is_unsaved() {
            self.announce(Ok("your unsaved work is back; undo to see the file as it is".into()));
        }
        Ok(())
    }

    /// Goes on with the saved model, changed as `base` was changed to give `unsaved`.
    fn merge(&mut self, base: &M, unsaved: M, sources: &Sources) {
        let saved = self.saved.0.clone();
        let text = diffy::merge(&base.write(), &unsaved.write(), &saved.write()).ok();
        if let Some(merged) = text.and_then(|text| self.read(&text, sources).ok()) {
            return self.history.push(merged.model);
        }
        let aside = self.place.beside("unsaved").file;
        let clash = format!("{} has changed where you had unsaved work", self.place.file.display());
        match write_text(&aside, &unsaved.write()) {
            Ok(()) => {
                self.announce(Err(format!("{clash}, which is now in {}", aside.display())));
                self.history.push(unsaved);
                self.history.push(saved);
            }
            Err(why) => {
                self.obstacle = Some(format!("has changed where you have unsaved work ({why})"));
                self.history.push(unsaved);
            }
        }
    }

    fn tell_of_obstacle(&mut self) {
        if let Some(obstacle) = &self.obstacle {
            let file = self.place.file.display();
            self.announce(Err(format!("only a copy of {file} can be saved, since it {obstacle}")));
        }
    }

    pub(super) fn announce(&mut self, outcome: Result<String, String>) {
        let is_error = outcome.is_err();
        let (Ok(text) | Err(text)) = outcome;
        self.news.push(Announcement { text, is_error });
    }
}

fn would_lose(left_out: &str) -> String {
    format!("has {left_out} that the editor would lose")
}

/// `None` if there is no file, or nothing in it.
fn read_text<M: Model>(file: &Path) -> Result<Option<String>, String> {
    let why = match M::FORMAT.read(file) {
        Ok(Content::Text(text)) => return Ok(Some(text).filter(|text| !text.trim().is_empty())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Ok(Content::Unreadable(why)) => why,
        Ok(Content::Bytes(_)) => "this is not a text file".to_owned(),
        Err(error) => error.to_string(),
    };
    Err(format!("{}: {why}", file.display()))
}

/// A file that has Windows line ends keeps them.
fn write_text(file: &Path, text: &str) -> Result<(), String> {
    let has_returns = fs::read(file).is_ok_and(|old| old.contains(&b'\r'));
    let text = text.replace('\n', if has_returns { "\r\n" } else { "\n" });
    let written = make_folder_of(file).and_then(|()| write_atomic(file, text.as_bytes()));
    written.map_err(|error| format!("cannot write {}: {error}", file.display()))
}

fn make_folder_of(file: &Path) -> io::Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all)
}
