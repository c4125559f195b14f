//! A recording's inputs, run through other scripts and values than it was made with.

use super::format::Reason;
use super::journal::{Entry, Journal};
use super::{Error, Recording};
use crate::game::Game;
use crate::world::{Change, Event, Note, Param, Source, Sources};
use std::sync::Arc;

/// What is changed. It holds from the first step to the last, over any edit that was recorded.
#[derive(Clone, Debug, Default)]
pub struct Variant {
    /// Files to lay over the recorded ones.
    pub files: Sources,
    pub values: Vec<(String, Param)>,
}

impl Variant {
    /// The changed game at its start, and its journal, which has no snapshots to be checked by.
    pub(super) fn of(&self, recording: &Recording) -> Result<(Game, Journal), Error> {
        let setup = recording.setup()?;
        let is_save = setup.is_none();
        let mut game = match setup {
            Some(mut setup) => {
                let changes = self.changes_to(&setup.sources);
                changes.iter().for_each(|change| setup.sources.apply(change));
                setup.values.extend(self.values.iter().cloned());
                Game::new(setup).map_err(Error::new)?
            }
            None => recording.start()?,
        };
        if is_save {
            self.try_on(&mut game)?;
        }
        let mut journal = Journal::default();
        for (step, entry) in recording.journal.iter() {
            (journal.end()..*step).for_each(|_| journal.tick());
            self.rewrite(entry)?.into_iter().for_each(|entry| journal.push(entry));
        }
        (journal.end()..recording.steps()).for_each(|_| journal.tick());
        Ok((game, journal))
    }

    /// Refuses a value that names no parameter, as a setup would.
    fn try_on(&self, game: &mut Game) -> Result<(), Error> {
        self.edits_to(&game.sources()).for_each(|edit| game.apply(&edit));
        game.take_notes().into_iter().try_for_each(|note| match note {
            Note::Refused(why) => Err(Error::new(why)),
            _ => Ok(()),
        })
    }

    fn rewrite(&self, entry: &Entry) -> Result<Vec<Entry>, Error> {
        let (first, then): (Entry, Vec<Event>) = match entry {
            Entry::State(Reason::Check | Reason::Limit, _) => return Ok(Vec::new()),
            Entry::State(Reason::Load, state) => {
                (entry.clone(), self.edits_to(state.snapshot()?.sources()).collect())
            }
            Entry::Event(Event::Reload(changes)) => {
                let changes = changes.iter().map(|old| self.over(&old.path, old.source.as_ref()));
                (Entry::Event(Event::Reload(changes.collect())), self.settings().collect())
            }
            Entry::Event(Event::Set { .. }) => (entry.clone(), self.settings().collect()),
            Entry::Event(_) => (entry.clone(), Vec::new()),
        };
        Ok([first].into_iter().chain(then.into_iter().map(Entry::Event)).collect())
    }

    /// What turns a game that has the `recorded` files into this variant.
    fn edits_to(&self, recorded: &Sources) -> impl Iterator<Item = Event> {
        let changes = self.changes_to(recorded);
        let reload = (!changes.is_empty()).then_some(Event::Reload(changes));
        reload.into_iter().chain(self.settings())
    }

    fn settings(&self) -> impl Iterator<Item = Event> {
        self.values.iter().cloned().map(|(name, value)| Event::Set { name, value: Some(value) })
    }

    fn changes_to(&self, recorded: &Sources) -> Vec<Change> {
        let changes = self.files.iter().map(|file| self.over(&file.path, recorded.get(&file.path)));
        changes.filter(|change| change.source.as_ref() != recorded.get(&change.path)).collect()
    }

    /// The file at `path`, given the `recorded` one. A mod that the recording was made with takes
    /// the place of its older self, so that a script which wraps another does so once.
    fn over(&self, path: &str, recorded: Option<&Arc<Source>>) -> Change {
        let mut layers: Vec<&Source> =
            self.files.get(path).iter().flat_map(|f| f.layers()).collect();
        let origins: Vec<&str> = layers.iter().map(|layer| layer.origin.as_str()).collect();
        let older = recorded.into_iter().flat_map(|file| file.layers());
        layers.extend(older.filter(|layer| !origins.contains(&layer.origin.as_str())));
        let stack = |below, layer: &Source| Some(Arc::new(Source { below, ..layer.clone() }));
        Change { path: path.to_owned(), source: layers.into_iter().rev().fold(None, stack) }
    }
}
