//! Levels and circuits as things to change: their edits, their undo and their files. It knows no
//! pixels and no mouse; `ui/edit/` has those.
//!
//! A [`Model`] is a value, and an edit makes another that shares most of it. So a drag is the value
//! from before it with one edit made, and a worker can be handed one at no cost.

pub mod circuit;
mod document;
mod draft;
mod dry_run;
mod history;
mod history_file;
pub mod level;
mod lines;
mod literal;
mod manifest;
mod model;
mod place;
#[cfg(test)]
pub(crate) mod tests;

pub use document::Document;
pub use dry_run::Runnable;
pub use history::Sketch;
pub use literal::{Literal, Table};
pub use manifest::new_manifest;
pub use model::Model;
pub use place::Place;

use crate::game::{Game, Setup};
use crate::live::{Announcement, FieldMap};
use crate::message::Fault;
use crate::source::ScriptKind;
use crate::watch::{MANIFEST, Wake, Watcher};
use document::Direction;
use dry_run::{DryRun, GameBuilder};
use glam::DVec2;

type StartWatcher = Box<dyn FnMut(&Place) -> Watcher>;

/// A document being edited, with a game that shows it and a dry run of its future.
///
/// The game validates each edit: a model that can be laid out never becomes one that cannot.
pub struct Editor<M: Runnable> {
    document: Document<M>,
    /// The model with the drag in progress applied. It is not in the history yet.
    trial: Option<M>,
    /// Why the drag's latest move was refused.
    refusal: Option<String>,
    /// Counts the edits that have been finished.
    step: u64,
    /// A game with no scene, and the files as they are on the disk.
    base: Setup,
    /// A watcher, and what starts one for another place.
    watcher: Option<(Watcher, StartWatcher)>,
    game: Game,
    /// What `game` shows, and whether it could be laid out.
    shown: (M, bool),
    pub dry_run: M::DryRun,
    pub field_map: FieldMap,
    /// Whether there is anything new to draw.
    changed: bool,
}

impl<M: Runnable> Editor<M> {
    /// `base` has no scene. `wake` is called when [`Self::update`] has something to collect.
    pub fn open(place: Place, base: Setup, wake: Wake) -> Result<Self, String> {
        let document = Document::<M>::open(place, &base.sources)?;
        let mut editor = Self {
            shown: (document.model().clone(), false),
            document,
            trial: None,
            refusal: None,
            step: 0,
            game: Game::new(base.clone()).map_err(|why| why.to_string())?,
            base,
            watcher: None,
            dry_run: M::DryRun::new(wake.clone()),
            field_map: FieldMap::new(wake),
            changed: true,
        };
        editor.refresh();
        Ok(editor)
    }

    /// `start` gives a watcher of the game's files and of the one at a place.
    pub fn watch_with(&mut self, mut start: impl FnMut(&Place) -> Watcher + 'static) {
        self.watcher = Some((start(self.document.place()), Box::new(start)));
    }

    pub fn document(&self) -> &Document<M> {
        &self.document
    }

    /// The model as it stands, in the middle of a drag too.
    pub fn model(&self) -> &M {
        self.trial.as_ref().unwrap_or(self.document.model())
    }

    /// The corners of the thing that is being drawn click by click.
    pub fn corners(&self) -> &[DVec2] {
        self.document.sketch().map_or(&[], |sketch| &sketch.corners)
    }

    /// Replaces the corners, as an undo step. `tool` names the tool that is drawing them.
    pub fn set_corners(&mut self, tool: &str, corners: Vec<DVec2>) {
        let sketch = Sketch { tool: tool.to_owned(), corners };
        self.document.push_sketch(Some(sketch).filter(|sketch| !sketch.corners.is_empty()));
        self.changed = true;
        self.finish_step();
    }

    pub fn drop_last_corner(&mut self) {
        if let Some(Sketch { tool, mut corners }) = self.document.sketch().cloned() {
            corners.pop();
            self.set_corners(&tool, corners);
        }
    }

    pub fn drop_corners(&mut self) {
        self.set_corners("", Vec::new());
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// For drawing.
    pub fn game_mut(&mut self) -> &mut Game {
        &mut self.game
    }

    /// False if the model cannot be laid out. The game's faults say why.
    pub fn is_valid(&self) -> bool {
        self.shown.1
    }

    /// Whether the game still shows a large model as it was before the drag.
    pub fn is_behind(&self) -> bool {
        *self.model() != self.shown.0
    }

    /// It changes with every edit that is finished, and whenever one under way is cut short.
    pub fn step(&self) -> u64 {
        self.step
    }

    pub fn game_builder(&self) -> GameBuilder<M> {
        let (place, model) = (self.document.place().clone(), self.model().clone());
        GameBuilder { base: self.base.clone(), place, model }
    }

    /// Shows what `edit` makes of the model as it was before this drag.
    pub fn try_out(&mut self, edit: impl FnOnce(&mut M)) {
        let mut model = self.document.model().clone();
        edit(&mut model);
        self.refusal = None;
        if model != *self.model() {
            let before = self.trial.replace(model);
            if !self.model().is_large() {
                self.show_or_go_back_to(before);
            }
            self.dry_run.outdate(self.step);
            self.changed = true;
        }
    }

    /// Ends the drag, as one step. False if any of it was refused, which is announced.
    pub fn commit(&mut self) -> bool {
        self.lay_out_trial();
        if let Some(model) = self.trial.take() {
            self.document.push(model);
        }
        self.finish_step();
        self.refusal.take().map(|why| self.warn(why)).is_none()
    }

    /// As [`Self::commit`], for a thing that was made of the corners. If it is refused, they stay.
    pub fn commit_drawing(&mut self) -> bool {
        self.lay_out_trial();
        if self.refusal.is_none() {
            self.document.finish_sketch();
        }
        self.commit()
    }

    /// Makes an edit, as one step.
    pub fn change(&mut self, edit: impl FnOnce(&mut M)) {
        self.try_out(edit);
        self.commit();
    }

    /// As [`Self::change`], for an edit that may say why it cannot be made. That is announced.
    pub fn try_change<T>(&mut self, edit: impl FnOnce(&mut M) -> Result<T, String>) -> Option<T> {
        let mut model = self.model().clone();
        let made = edit(&mut model).map_err(|why| self.warn(why)).ok()?;
        self.change(|before| *before = model);
        Some(made)
    }

    /// Drops the drag.
    pub fn cancel(&mut self) {
        self.refresh();
    }

    pub fn undo(&mut self) {
        self.end_drag();
        self.document.travel(Direction::Back, &self.base.sources);
        self.refresh();
    }

    pub fn redo(&mut self) {
        self.end_drag();
        self.document.travel(Direction::Forward, &self.base.sources);
        self.refresh();
    }

    pub fn save(&mut self) {
        self.end_drag();
        self.document.save(&self.base.sources);
        self.refresh();
    }

    pub fn save_copy(&mut self) {
        self.end_drag();
        self.document.save_copy();
        self.follow_document();
    }

    /// Goes on with the level `name` of the same mod. Work that is not saved stays in its draft.
    pub fn open_level(&mut self, name: &str) -> Result<(), String> {
        self.end_drag();
        self.document.keep()?;
        let here = self.document.place();
        if name != here.name {
            let Place { name, file, .. } = Place::of_level(name, here.mod_folder())?;
            self.document =
                Document::open(Place { name, file, ..here.clone() }, &self.base.sources)?;
            self.follow_document();
        }
        Ok(())
    }

    /// Saves the level, and has its mod's game start on it.
    pub fn start_game_here(&mut self) {
        self.save();
        let place @ Place { name, links, .. } = self.document.place();
        let outcome = if self.document.is_unsaved() {
            Err("the game can start only on a level that is saved".to_owned())
        } else if self.base.sources.get(&ScriptKind::Scene.path(name)).is_some() {
            Err(format!("there is a scene called {name}, which would be played in its place"))
        } else {
            let allowed =
                links.check(&place.mod_folder().join(MANIFEST)).map_err(|it| it.to_string());
            allowed.and_then(|()| manifest::set_scene(place.mod_folder(), name))
        };
        let outcome = outcome.map(|()| format!("The game now starts on {name}"));
        self.document.announce(outcome);
    }

    fn follow_document(&mut self) {
        if let Some((watcher, start)) = &mut self.watcher {
            *watcher = start(self.document.place());
        }
        self.refresh();
    }

    /// Takes in an outside edit, if there has been one.
    pub fn look_at_file(&mut self) {
        if self.document.file_has_changed() {
            self.end_drag();
            self.document.look_at_file(&self.base.sources);
            self.refresh();
        }
    }

    pub fn warn(&mut self, text: String) {
        self.document.announce(Err(text));
    }

    pub fn take_messages(&mut self) -> Vec<Announcement> {
        std::mem::take(&mut self.document.news)
    }

    /// Takes in the files that have been saved. True if there were any.
    pub fn collect_saves(&mut self) -> bool {
        let Some((watcher, _)) = &mut self.watcher else { return false };
        let changes = watcher.take_changes();
        changes.iter().for_each(|change| self.base.sources.apply(change));
        std::iter::from_fn(|| watcher.take_warning())
            .for_each(|it| self.document.announce(Err(it)));
        if !changes.is_empty() {
            self.look_at_file();
            let _ = self.show();
            self.dry_run.outdate(self.step);
        }
        !changes.is_empty()
    }

    /// Does a frame's work. True if there is anything new to draw.
    pub fn update(&mut self) -> bool {
        self.collect_saves();
        while self.dry_run.collect(false) {
            self.changed = true;
        }
        self.start_dry_run();
        self.field_map.update(&self.game) | std::mem::take(&mut self.changed)
    }

    /// Whether nothing will happen until there is an edit, or `wake` is called.
    pub fn is_idle(&self) -> bool {
        !(self.changed || self.dry_run.needs_job() || self.field_map.needs_job())
    }

    /// Waits until the dry run and the fields' map are up to date.
    pub fn settle(&mut self) {
        self.start_dry_run();
        while self.dry_run.collect(true) {
            self.start_dry_run();
        }
        self.field_map.settle(&self.game);
    }

    /// Writes the draft. Returns the document's place if it has unsaved work.
    pub fn close(mut self) -> Result<Option<Place>, String> {
        self.commit();
        self.document.keep()?;
        Ok(self.document.is_unsaved().then(|| self.document.place().clone()))
    }

    /// Commits a drag that has been interrupted, as far as it has got.
    fn end_drag(&mut self) {
        if self.trial.is_some() {
            self.commit();
        }
    }

    /// A large model is not laid out during a drag, so it is validated here, at the end.
    fn lay_out_trial(&mut self) {
        if self.is_behind() {
            self.show_or_go_back_to(None);
        }
    }

    fn start_dry_run(&mut self) {
        if self.dry_run.needs_job() {
            self.dry_run.start(self.game_builder());
        }
    }

    /// Shows the document's model, whatever has become of it.
    fn refresh(&mut self) {
        (self.trial, self.refusal) = (None, None);
        let _ = self.show();
        self.dry_run.outdate(self.step);
        self.finish_step();
    }

    fn finish_step(&mut self) {
        self.step += 1;
        self.document.keep().unwrap_or_else(|why| self.warn(why));
    }

    fn show(&mut self) -> Result<(), Fault> {
        let outcome = self.game_builder().lay_out(&mut self.game);
        (self.shown, self.changed) = ((self.model().clone(), outcome.is_ok()), true);
        self.field_map.outdate();
        outcome
    }

    fn show_or_go_back_to(&mut self, trial: Option<M>) {
        let was_sound = self.is_valid();
        if let (Err(fault), true) = (self.show(), was_sound) {
            (self.trial, self.refusal) = (trial, Some(fault.message));
            let _ = self.show();
            self.dry_run.outdate(self.step);
        }
    }
}
