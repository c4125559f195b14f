//! A document being edited, with a game that shows it and a forecast of its future.
//!
//! The game judges each edit: work that can be laid out is never changed into work that cannot.

use super::{Document, Forecast, Place, Work};
use crate::game::{Game, Setup};
use crate::live::{Announcement, FieldMap};
use crate::message::Fault;
use crate::source::{Change, Sources};
use crate::watch::{Wake, Watcher};

/// All that it takes to make a game of a piece of work, on any thread.
pub struct Blueprint<W> {
    base: Setup,
    place: Place,
    work: W,
}

impl<W: Work> Blueprint<W> {
    /// The game's files, with the work in place of its file.
    pub fn sources(&self) -> Sources {
        let mut sources = self.base.sources.clone();
        let source = self.place.source::<W>(&self.work.write(), &sources);
        sources.apply(&Change { path: source.path.clone(), source: Some(source.into()) });
        sources
    }

    /// What plays the work.
    pub fn setup(&self) -> Setup {
        W::played(Setup { sources: self.sources(), ..self.base.clone() }, &self.place.name)
    }

    /// A worker's `game`, with the work laid out in it.
    pub fn laid_out<'a>(&self, game: &'a mut Option<Game>) -> Option<&'a mut Game> {
        *game = game.take().or_else(|| Game::new(self.base.clone()).ok());
        self.lay_out(game.as_mut()?).ok()?;
        game.as_mut()
    }

    fn lay_out(&self, game: &mut Game) -> Result<(), Fault> {
        game.empty_with(&self.sources());
        W::lay_out(game, &self.place.name)
    }
}

type StartWatcher = Box<dyn FnMut(&Place) -> Watcher>;

pub struct Workshop<W: Work> {
    document: Document<W>,
    /// The work as a drag has it so far. It is no step of the history yet.
    trial: Option<W>,
    /// Why the drag's latest move was not taken.
    refusal: Option<String>,
    /// Counts the edits that have been finished.
    step: u64,
    /// A game with no scene, and the files as they are on the disk.
    base: Setup,
    /// A watcher, and what starts one for another place.
    watcher: Option<(Watcher, StartWatcher)>,
    game: Game,
    /// What `game` shows, and whether it could be laid out.
    shown: (W, bool),
    pub forecast: W::Forecast,
    pub field_map: FieldMap,
    /// Whether there is anything new to draw.
    changed: bool,
}

impl<W: Work> Workshop<W> {
    /// `base` has no scene. `wake` is called when [`Self::update`] has something to collect.
    pub fn open(place: Place, base: Setup, wake: Wake) -> Result<Self, String> {
        let document = Document::<W>::open(place, &base.sources)?;
        let mut workshop = Self {
            shown: (document.work().clone(), false),
            document,
            trial: None,
            refusal: None,
            step: 0,
            game: Game::new(base.clone()).map_err(|why| why.to_string())?,
            base,
            watcher: None,
            forecast: W::Forecast::new(wake.clone()),
            field_map: FieldMap::new(wake),
            changed: true,
        };
        workshop.refresh();
        Ok(workshop)
    }

    /// `start` gives a watcher of the game's files and of the one at a place.
    pub fn watch_with(&mut self, mut start: impl FnMut(&Place) -> Watcher + 'static) {
        self.watcher = Some((start(self.document.place()), Box::new(start)));
    }

    pub fn document(&self) -> &Document<W> {
        &self.document
    }

    /// The work as it stands, in the middle of a drag too.
    pub fn work(&self) -> &W {
        self.trial.as_ref().unwrap_or(self.document.work())
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// For drawing.
    pub fn game_mut(&mut self) -> &mut Game {
        &mut self.game
    }

    /// False if the work cannot be laid out. The game's faults say why.
    pub fn is_sound(&self) -> bool {
        self.shown.1
    }

    /// Whether the game still shows large work as it was before the drag.
    pub fn is_behind(&self) -> bool {
        *self.work() != self.shown.0
    }

    /// It changes with every edit that is finished, and whenever one under way is cut short.
    pub fn step(&self) -> u64 {
        self.step
    }

    pub fn blueprint(&self) -> Blueprint<W> {
        let (place, work) = (self.document.place().clone(), self.work().clone());
        Blueprint { base: self.base.clone(), place, work }
    }

    /// Shows what `edit` makes of the work as it was before this drag.
    pub fn try_out(&mut self, edit: impl FnOnce(&mut W)) {
        let mut work = self.document.work().clone();
        edit(&mut work);
        self.refusal = None;
        if work != *self.work() {
            let before = self.trial.replace(work);
            if !self.work().is_large() {
                self.show_or_go_back_to(before);
            }
            self.forecast.outdate(self.step);
            self.changed = true;
        }
    }

    /// Ends the drag, as one step. False if any of it was refused, which is announced.
    pub fn commit(&mut self) -> bool {
        if self.is_behind() {
            self.show_or_go_back_to(None);
        }
        self.trial.take().into_iter().for_each(|work| self.document.history.push(work));
        self.finish_step();
        self.refusal.take().map(|why| self.warn(why)).is_none()
    }

    /// Makes an edit, as one step.
    pub fn change(&mut self, edit: impl FnOnce(&mut W)) {
        self.try_out(edit);
        self.commit();
    }

    /// Drops the drag.
    pub fn cancel(&mut self) {
        self.refresh();
    }

    pub fn undo(&mut self) {
        self.document.history.undo();
        self.refresh();
    }

    pub fn redo(&mut self) {
        self.document.history.redo();
        self.refresh();
    }

    pub fn save(&mut self) {
        self.document.save(&self.base.sources);
        self.refresh();
    }

    pub fn save_copy(&mut self) {
        self.document.save_copy();
        if let Some((watcher, start)) = &mut self.watcher {
            *watcher = start(self.document.place());
        }
        self.refresh();
    }

    /// Takes in an outside edit, if there has been one.
    pub fn look_at_file(&mut self) {
        if self.document.look_at_file(&self.base.sources) {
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
            self.forecast.outdate(self.step);
        }
        !changes.is_empty()
    }

    /// Does a frame's work. True if there is anything new to draw.
    pub fn update(&mut self) -> bool {
        self.collect_saves();
        while self.forecast.collect(false) {
            self.changed = true;
        }
        self.start_forecast();
        self.field_map.update(&self.game) | std::mem::take(&mut self.changed)
    }

    /// Whether nothing will happen until there is an edit, or `wake` is called.
    pub fn is_idle(&self) -> bool {
        !(self.changed || self.forecast.needs_job() || self.field_map.needs_job())
    }

    /// Waits until the forecast and the fields' map are up to date.
    pub fn settle(&mut self) {
        self.start_forecast();
        while self.forecast.collect(true) {
            self.start_forecast();
        }
        self.field_map.settle(&self.game);
    }

    /// Makes sure of the draft. Gives the file, if there is work that is not saved in it.
    pub fn close(mut self) -> Result<Option<Place>, String> {
        self.commit();
        self.document.keep_draft()?;
        Ok(self.document.is_unsaved().then(|| self.document.place().clone()))
    }

    fn start_forecast(&mut self) {
        if self.forecast.needs_job() {
            self.forecast.start(self.blueprint());
        }
    }

    /// Shows the document's work, whatever has become of it.
    fn refresh(&mut self) {
        (self.trial, self.refusal) = (None, None);
        let _ = self.show();
        self.forecast.outdate(self.step);
        self.finish_step();
    }

    fn finish_step(&mut self) {
        self.step += 1;
        self.document.keep_draft().unwrap_or_else(|why| self.warn(why));
    }

    fn show(&mut self) -> Result<(), Fault> {
        let outcome = self.blueprint().lay_out(&mut self.game);
        (self.shown, self.changed) = ((self.work().clone(), outcome.is_ok()), true);
        self.field_map.outdate();
        outcome
    }

    fn show_or_go_back_to(&mut self, trial: Option<W>) {
        let was_sound = self.is_sound();
        if let (Err(fault), true) = (self.show(), was_sound) {
            (self.trial, self.refusal) = (trial, Some(fault.message));
            let _ = self.show();
            self.forecast.outdate(self.step);
        }
    }
}
