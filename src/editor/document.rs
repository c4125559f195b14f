//! A model and its file. Neither unsaved work nor an outside edit is ever lost:
//!
//! - Work that is not saved is in a [`Draft`], which the next start takes up. Only saving removes it.
//! - Every state that there has been is in the [`History`], which outlives the editor.
//! - The file is read before it is written. What has changed in it is merged with the unsaved work;
//!   if the two clash, the file wins and the unsaved work goes to a file of its own.
//! - A file that holds more than the editor would write is never replaced.

use super::draft::Draft;
use super::history::{History, Sketch, Step};
use super::history_file::{self, HistoryFile};
use super::lines::Runs;
use super::model::{Model, Reading};
use super::place::Place;
use crate::files::write_atomic;
use crate::live::Announcement;
use crate::source::{Content, Sources};
use std::collections::HashMap;
use std::path::Path;
use std::{fs, io};

#[derive(Clone, Copy)]
pub enum Direction {
    Back,
    Forward,
}

pub struct Document<M> {
    place: Place,
    model: M,
    history: History,
    history_file: Option<HistoryFile>,
    /// The models of the history's steps. Those of an earlier start are read when they are reached.
    models: HashMap<Runs, M>,
    /// The file's text when it was last read or written, if there was a file.
    text: Option<String>,
    /// The last model that the file was seen to hold, and the text that held it.
    saved: (M, String),
    /// Why the file must not be replaced.
    obstacle: Option<String>,
    /// The draft's model and base.
    drafted: Option<(M, M)>,
    pub(super) news: Vec<Announcement>,
}

impl<M: Model> Document<M> {
    /// If there is no file at `place`, it is made: from the game's own of that name, if there is one.
    pub fn open(place: Place, sources: &Sources) -> Result<Self, String> {
        let read = |text: &str| M::read(place.source::<M>(text, sources), sources);
        let text = match read_text::<M>(&place)? {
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
            model: model.clone(),
            history: History::default(),
            history_file: None,
            models: HashMap::new(),
            saved: (model, text.clone()),
            text: Some(text),
            obstacle: left_out.map(would_lose),
            place,
            drafted: None,
            news: Vec::new(),
        };
        document.history = document.open_history()?;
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
        &self.model
    }

    pub fn sketch(&self) -> Option<&Sketch> {
        self.history.present()?.sketch.as_ref()
    }

    /// Makes `model` the present one, as a step.
    pub fn push(&mut self, model: M) {
        let text = self.history.push_text(&model.write());
        self.models.insert(text, model.clone());
        self.model = model;
    }

    pub fn push_sketch(&mut self, sketch: Option<Sketch>) {
        self.history.push_sketch(sketch);
    }

    /// Call before pushing the model that has the finished sketch in it.
    pub fn finish_sketch(&mut self) {
        self.history.finish_sketch();
    }

    /// Undoes a step, or redoes one. An old step that this release cannot read is passed over.
    pub fn travel(&mut self, direction: Direction, sources: &Sources) {
        let Self { place, model, history, models, .. } = self;
        let take = |history: &History, step: &Step| {
            let read = || M::read(place.source::<M>(&history.text_of(step), sources), sources).ok();
            let found = models.get(&step.text).cloned().or_else(|| Some(read()?.model));
            found.map(|found| *model = found).is_some()
        };
        match direction {
            Direction::Back => history.undo(take),
            Direction::Forward => history.redo(take),
        }
    }

    pub fn is_unsaved(&self) -> bool {
        *self.model() != self.saved.0
    }

    /// Why only a copy can be saved, as a phrase that follows the file's name.
    pub fn obstacle(&self) -> Option<&str> {
        self.obstacle.as_deref()
    }

    /// Whether [`Self::look_at_file`] would find anything.
    pub fn file_has_changed(&self) -> bool {
        !read_text::<M>(&self.place).is_ok_and(|text| text == self.text)
    }

    /// Takes in whatever has been done to the file, as a step that can be undone. Says whether
    /// anything had.
    pub fn look_at_file(&mut self, sources: &Sources) -> bool {
        let text = match read_text::<M>(&self.place) {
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
            self.remove_draft();
            (self.saved, self.text) = ((self.model().clone(), text.clone()), Some(text));
            (self.place, self.obstacle) = (copy, None);
            self.move_history();
            format!("saved {}, which you are now editing", self.place.file.display())
        });
        self.announce(outcome);
    }

    /// Brings the draft and the history's file up to date.
    pub fn keep(&mut self) -> Result<(), String> {
        let drafted = self.keep_draft();
        let logged = self.history_file.as_mut().map_or(Ok(()), |file| file.keep(&mut self.history));
        let file = self.place.file.display();
        drafted.map_err(|why| format!("cannot keep unsaved work beside {file}: {why}"))?;
        logged.map_err(|why| format!("cannot keep the undo history of {file}: {why}"))
    }

    /// Undoing back to the file leaves the draft as it is.
    fn keep_draft(&mut self) -> io::Result<()> {
        let wanted = Some((self.model.clone(), self.saved.0.clone()));
        if self.is_unsaved() && wanted != self.drafted {
            self.place.check_links().map_err(io::Error::other)?;
            make_folder_of(&self.place.file)?;
            Draft::new(self.saved.0.write(), self.model.write()).write(&self.place.file)?;
            self.drafted = wanted;
        }
        Ok(())
    }

    fn remove_draft(&mut self) {
        // A failure is harmless: the draft is only recovered again.
        let _ = fs::remove_file(Draft::path_for(&self.place.file));
        self.drafted = None;
    }

    /// Opens the history's file, and gives what that holds. Editing can go on without one.
    fn open_history(&mut self) -> Result<History, String> {
        self.history_file = None;
        let Some(folder) = &self.place.histories else { return Ok(History::default()) };
        let path = HistoryFile::path_for(&self.place.file, folder);
        match HistoryFile::open(&path) {
            Ok((file, history)) => {
                self.history_file = Some(file);
                Ok(history)
            }
            Err(why @ history_file::Error::InUse) => {
                Err(format!("cannot edit {}: {why}", self.place.file.display()))
            }
            Err(why) => {
                let path = path.display();
                self.announce(Err(format!("cannot keep the undo history in {path}: {why}")));
                Ok(History::default())
            }
        }
    }

    /// Moves the history to the file of the new place, appending it to any that an earlier document
    /// of that name has left there.
    fn move_history(&mut self) {
        match self.open_history() {
            Ok(mut history) => {
                history.append(&self.history);
                self.history = history;
                self.models.clear();
            }
            Err(why) => self.announce(Err(why)),
        }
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
        self.remove_draft();
        Ok(())
    }

    /// Pushes the file's present contents as a step, then merges in the draft, if there is one.
    fn recover(&mut self, sources: &Sources) -> Result<(), String> {
        let left_off = self.history.present().map(|step| self.history.text_of(step));
        self.push(self.saved.0.clone());
        let Some(draft) = Draft::read(&self.place.file)? else { return Ok(()) };
        let was_saved =
            left_off.is_some_and(|text| text == draft.base || text == self.model.write());
        if was_saved && self.history.has(&draft.text) {
            if self.history.can_redo() {
                self.announce(Ok("you undid some unsaved work; redo brings it back".into()));
            }
            return Ok(());
        }
        let [base, unsaved] = [draft.base, draft.text].map(|text| self.read(&text, sources));
        let (base, unsaved) = (base?.model, unsaved?.model);
        self.drafted = Some((unsaved.clone(), base.clone()));
        self.merge(&base, unsaved, sources);
        if self.is_unsaved() {
            let news =
                "your unsaved work is back; undo to see the file as it is, and redo to return";
            self.announce(Ok(news.into()));
        }
        Ok(())
    }

    /// A three-way merge of `unsaved` and the saved model, whose common ancestor is `base`.
    fn merge(&mut self, base: &M, unsaved: M, sources: &Sources) {
        let saved = self.saved.0.clone();
        let text = diffy::merge(&base.write(), &unsaved.write(), &saved.write()).ok();
        if let Some(merged) = text.and_then(|text| self.read(&text, sources).ok()) {
            return self.push(merged.model);
        }
        let aside = self.place.beside("unsaved").file;
        let clash = format!("{} has changed where you had unsaved work", self.place.file.display());
        match write_text(&aside, &unsaved.write()) {
            Ok(()) => {
                self.announce(Err(format!("{clash}, which is now in {}", aside.display())));
                self.remove_draft();
                self.push(unsaved);
                self.push(saved);
            }
            Err(why) => {
                self.obstacle = Some(format!("has changed where you have unsaved work ({why})"));
                self.push(saved);
                self.push(unsaved);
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
fn read_text<M: Model>(place: &Place) -> Result<Option<String>, String> {
    place.check_links()?;
    let file = &place.file;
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
