//! A recording's inputs, run through other scripts and values than it was made with.

use super::event_log::{Entry, EventLog};
use super::format::Reason;
use super::{Error, Recording};
use crate::game::{Game, Setup};
use crate::message::{Event, Note};
use crate::source::{Change, Param, Source, Sources, portable_origin};
use crate::watch::BUILT_IN;
use std::sync::Arc;

/// What is changed. It holds from the first step to the last, over any edit that was recorded.
#[derive(Clone, Debug, Default)]
pub struct Variant {
    /// Files to lay over the recorded ones.
    pub files: Sources,
    pub values: Vec<(String, Param)>,
}

impl Variant {
    /// The values of `setup`, and its files that are not built in.
    pub fn of_setup(setup: &Setup) -> Self {
        let own = |file: &Arc<Source>| {
            Source::stacked(file.layers().filter(|layer| !layer.origin.starts_with(BUILT_IN)))
        };
        Self { files: setup.sources.iter().filter_map(own).collect(), values: setup.values.clone() }
    }

    /// The changed game at its start, and its event log, which has no snapshots to be checked by.
    pub(super) fn of(&self, recording: &Recording) -> Result<(Game, EventLog), Error> {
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
            self.apply_to(&mut game)?;
        }
        let mut event_log = EventLog::default();
        for (step, entry) in recording.event_log.iter() {
            (event_log.end()..step).for_each(|_| event_log.tick());
            self.rewrite(entry)?.into_iter().for_each(|entry| event_log.push(entry));
        }
        (event_log.end()..recording.steps()).for_each(|_| event_log.tick());
        Ok((game, event_log))
    }

    /// Refuses a value that names no parameter, as a setup would. Gives the game's other notes.
    pub fn apply_to(&self, game: &mut Game) -> Result<Vec<Note>, Error> {
        for edit in self.edits_to(&game.sources()) {
            // A value that is set again would give a script that has failed another chance.
            if !matches!(&edit, Event::Set { name, value: Some(value) } if game.has_live_value(name, value))
            {
                game.apply(&edit);
            }
        }
        let checked = game.take_notes().into_iter().map(|note| match note {
            Note::Refused(why) => Err(Error::new(why)),
            note => Ok(note),
        });
        checked.collect()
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

    /// The recording's first files, as they lie under this variant's.
    pub fn base(&self, recording: &Recording) -> Result<Sources, Error> {
        let first = recording.snapshot_before(0)?;
        Ok(first
            .sources()
            .iter()
            .filter_map(|file| Source::stacked(self.kept_layers(file)))
            .collect())
    }

    /// The file at `path`, given the `recorded` one.
    fn over(&self, path: &str, recorded: Option<&Arc<Source>>) -> Change {
        let ours = self.files.get(path).into_iter().flat_map(|file| file.layers());
        let older = recorded.into_iter().flat_map(|file| self.kept_layers(file));
        Change { path: path.to_owned(), source: Source::stacked(ours.chain(older)) }
    }

    /// The layers of `recorded`, without those from a mod that this variant also has. Otherwise a
    /// script that wraps another would wrap it twice.
    fn kept_layers<'a>(&'a self, recorded: &'a Source) -> impl Iterator<Item = &'a Source> {
        let ours = || self.files.get(&recorded.path).into_iter().flat_map(|file| file.layers());
        let origin = |file: &Source| portable_origin(&file.origin, &file.path);
        recorded.layers().filter(move |layer| ours().all(|our| origin(our) != origin(layer)))
    }
}
